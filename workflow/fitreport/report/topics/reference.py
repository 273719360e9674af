"""The tables that are too long, or too many, for the main text."""

from collections.abc import Iterator

from fitreport.report import panels
from fitreport.report.blocks import Block, Detail, Heading, Paragraph, section
from fitreport.report.topics.calibration import section as calibration_section
from fitreport.report.topics.classification import section as classification_section
from fitreport.report.topics.costs import section as costs_section
from fitreport.report.topics.discrimination import section as discrimination_section
from fitreport.report.topics.model import figures as model_figures
from fitreport.report.topics.model import section as model_section
from fitreport.report.topics.model.coefficients import coefficient_table, has_coefficients_in_appendix
from fitreport.report.topics.subgroups import section as subgroups_section
from fitreport.report.topics.subgroups.splits import models, splits
from fitreport.report.topics.threshold import section as threshold_section
from fitreport.report.topics.validation import figures as validation_figures
from fitreport.report.topics.validation import section as validation_section
from fitreport.report.view import View


@section("reference", "Reference tables", appendix=True)
def build(view: View) -> Iterator[Block]:
    return map(Detail, _tables(view))


def _tables(view: View) -> Iterator[Block]:
    in_full = {model.name for model in models(view)}
    if len(in_full) < len(view.models):
        yield Paragraph(
            f"Measures are tabulated for the {len(in_full)} models with the highest AUC; measures.csv has them for all."
        )
    for model in view.models:
        if not view.single and (model.summary.coefficients or model.name in in_full):
            yield Heading(model.name)
        if has_coefficients_in_appendix(model):
            yield coefficient_table(view, model)
        if model.name not in in_full:
            continue
        yield classification_section.every_measure(view, model)
        if not view.single:
            yield threshold_section.optima_table(view, model)
            yield threshold_section.range_table(view, model)
        yield discrimination_section.every_measure(view, model)
        if model.summary.is_probability and not view.single:
            yield calibration_section.every_measure(view, model)
        long = (split for split in splits(view) if subgroups_section.is_in_appendix(view, split))
        yield from (subgroups_section.group_table(view, model, split) for split in long)
    if not view.single and panels.drawn(view, model_figures.residuals):
        yield Heading("Residuals")
        yield model_section.diagnostics_figure(view)
    if not view.single and panels.drawn(view, validation_figures.instability):
        yield Heading("Instability")
        yield validation_section.instability_figure(view)
    if classification_section.has_rules_in_appendix(view):
        yield Heading("Rules in use")
        yield from (Paragraph(rule, style="entry") for rule in classification_section.rules(view))
    analysis = view.findings.costs
    if analysis and costs_section.has_break_evens_in_appendix(analysis):
        yield Heading("Costs")
        yield costs_section.break_even_table(view, analysis)
