"""Each recalibrated model beside what it was."""

from collections.abc import Iterator
from math import isfinite

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.recalibration import change_is_clear, lowers_log_loss, on_new_scale
from fitreport.numbers import exact, significant
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Paragraph, Table, section
from fitreport.report.view import ModelView, View

MEASURES = ("observed_expected", "calibration_intercept", "calibration_slope", "brier", "log_loss", "auc")
AT_THRESHOLD = ("flag_rate", "sensitivity", "precision", "expected_cost")


def pairs(view: View) -> list[tuple[ModelView, ModelView]]:
    """Each recalibrated model, after the model that it was made from."""
    by_name = {model.name: model for model in view.models}
    return [(by_name[model.summary.parent], model) for model in view.models if model.summary.parent]


@section("recalibration", "Recalibration")
def build(view: View) -> Iterator[Block]:
    for before, after in pairs(view):
        yield Paragraph.of(finding(view, before, after), after.description.account, _same_rows(before, after))
        yield _table(view, before, after)


def finding(view: View, before: ModelView, after: ModelView) -> str:
    if not before.summary.is_probability:
        return f"{wording.subject(after)} turns the score into probabilities."
    old, new = before.leading("log_loss"), after.leading("log_loss")
    is_clear = change_is_clear(before, after, view.findings.comparisons, view.alpha)
    how = ("clearly " if is_clear else "") + ("lowers" if lowers_log_loss(before, after) else "raises")
    return (
        f"Recalibration {how} the log loss, from {view.numbers.estimate(old)} to {view.numbers.estimate(new)} "
        f"{wording.BASIS_PHRASES[new.basis]}{'' if is_clear else ', which may be chance'}."
    )


def _same_rows(before: ModelView, after: ModelView) -> str:
    if after.summary.restated or not before.summary.is_probability:
        return ""
    old, new = before.chosen.threshold, on_new_scale(before.chosen.threshold, after.summary)
    advice = f"To flag the same cases as {exact(old)} did, set its threshold to about {significant(new)}."
    return advice if isfinite(new) else ""


def _table(view: View, *pair: ModelView) -> Table:
    columns = (each for title in ("Before", "After") for each in (title, tables.interval_column(view)))
    table = tables.TableBuilder(view, "Measure", *columns, Column("Bases", "text"))
    for name, point in view.available((*MEASURES, *AT_THRESHOLD), pair):
        rows = [model.leading(name, point) for model in pair]
        bases = ", then ".join(dict.fromkeys(wording.BASIS_NAMES[row.basis] for row in rows))
        table.add(tables.label(view, name), *(cell for row in rows for cell in table.beside(row)), bases)
    thresholds = (model.observed("threshold", CHOSEN).estimate for model in pair)
    table.add("Threshold", *(Cell(text) for each in thresholds for text in (significant(each, 4), "")), "")
    return table.build(f"{words.listed(map(wording.subject, pair))}, on the same rows. {wording.sample(view)}.")
