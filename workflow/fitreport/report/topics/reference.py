"""The tables that are too long, or too many, for the main text."""

from collections.abc import Iterator

from fitreport.evaluation.bases import CHOSEN
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Detail, Heading, Paragraph, Table, section
from fitreport.report.topics.calibration.section import IDEALS
from fitreport.report.topics.subgroups.splits import models
from fitreport.report.view import CELLS, ModelView, View
from fitreport.stats.measures import AT_THRESHOLD, CALIBRATION, PARTIAL, RANKING, SCORING, SECOND_NAMES


@section("reference", "Reference tables", appendix=True)
def build(view: View) -> Iterator[Block]:
    if len(shown := models(view)) < len(view.models):
        text = (
            f"Measures are tabulated for the {len(shown)} models with the highest AUC; measures.csv has them for all."
        )
        yield Detail(Paragraph(text))
    for model in shown:
        yield Detail(None if view.single else Heading(model.name))
        yield from map(Detail, every_measure(view, model))


def every_measure(view: View, model: ModelView) -> Iterator[Table]:
    whose, is_probability = wording.subject(model), model.summary.is_probability
    counted = [(each.name, CHOSEN) for each in AT_THRESHOLD if each.name not in (*CELLS, *SECOND_NAMES)]
    what = f"Every measure for {whose} at the threshold in use ({wording.threshold(model.chosen)})"
    yield tables.measure_table(view, model, counted, what)
    ranking = [(each.name, "") for each in (*RANKING, *PARTIAL, *(SCORING if is_probability else ()))]
    yield tables.measure_table(view, model, ranking, f"Measures for {whose} that need no threshold")
    if is_probability:
        calibration = [(each.name, "") for each in CALIBRATION]
        yield tables.measure_table(view, model, calibration, f"Calibration of {whose}", IDEALS)
