"""What each model is, its coefficients and how well it fits."""

from collections.abc import Iterator
from math import isfinite, isnan

from fitreport import words
from fitreport.models.influence import in_words
from fitreport.models.summary import FittedCurve
from fitreport.numbers import count, counted, fixed, p_statement
from fitreport.report import panels, privacy, tables, wording
from fitreport.report.blocks import LONG_TEXT, Block, Cell, Column, Detail, Figure, Paragraph, Table, section
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.folding import folded, is_paper
from fitreport.report.topics.model import figures
from fitreport.report.topics.model.coefficients import MAIN_TEXT_TERMS, coefficient_table
from fitreport.report.topics.size import needed
from fitreport.report.view import ModelView, View
from fitreport.stats.measures import LIKELIHOOD


@section("model", lambda view: "Model" if view.single else "Models")
def build(view: View) -> Iterator[Block | None]:
    fitted = [model for model in view.models if model.summary.coefficients]
    remarks = wording.naming(view, "remark")
    if view.single:
        yield Paragraph.of(_description(view, view.lead), remarks)
    else:
        kinds = sorted({(not model.is_fitted, model.description.about_kind) for model in view.models})
        yield Paragraph.of(*(about for _, about in kinds), remarks)
        yield _overview(view)
        chosen = (model for model in view.models if model.summary.is_chosen)
        yield Paragraph.of(*(f"{words.capital(wording.subject(each))}: {each.description.account}" for each in chosen))
    for model in fitted:
        is_brief = view.single and len(model.summary.coefficients) <= MAIN_TEXT_TERMS
        yield folded(coefficient_table(view, model), not (is_brief or is_paper(view)))
    if view.single and (curve := view.lead.summary.curve):
        yield _curve_figure(view, curve)
    caption = (
        "Each coefficient, for one standard deviation of its column, as the penalty eases. The dashed line is the "
        f"penalty in use, and the largest there are named. {wording.learning_sample(view)}."
    )
    yield Detail(panels.figure(view, [figures.path], caption, wide=True))
    if estimated := [model for model in fitted if model.is_fitted]:
        yield Detail(_fit_table(view, estimated))
    for model in fitted:
        if found := model.summary.influence:
            lead = "Does it rest on a few rows?" if view.single else f"{model.name}."
            yield Paragraph(in_words(found, bool(found.rows)), lead)
    if panels.drawn(view, figures.residuals):
        yield Detail(diagnostics_figure(view))


def _description(view: View, model: ModelView) -> str:
    summary, description = model.summary, model.description
    test, per_parameter = summary.likelihood_ratio, summary.events_per_parameter
    support = f", with {fixed(per_parameter, 1)} cases of the rarer class for each beside the intercept"
    if summary.is_cox and not summary.parent:
        support = f", with {fixed(per_parameter, 1)} events in the whole follow-up for each"
    return words.joined(
        description.family and f"{description.family}: {view.findings.data.left_side} ~ {summary.source}.",
        description.account,
        f"It has {counted(summary.parameters, 'coefficient')}{support if isfinite(per_parameter) else ''}."
        if summary.parameters
        else "",
        f"Against a model with no predictors, the likelihood-ratio statistic is {fixed(test.statistic, 1)} on "
        f"{counted(test.df, 'degree')} of freedom ({p_statement(test.p_value)})."
        if test
        else "",
        f"Whether it beats chance is judged by the {discrimination_answer.evidence(view, model)}."
        if summary.against_chance and (test is None or summary.against_chance.name != test.name)
        else "",
    )


def _overview(view: View) -> Table:
    titles = ("Kind", "Terms or column", "Likelihood ratio", "Against chance")
    table = tables.TableBuilder(view, "Model", *(Column(title, "text") for title in titles))
    for model in view.models:
        summary, test = model.summary, model.summary.likelihood_ratio
        ratio = Cell(f"{fixed(test.statistic, 1)} on {count(test.df)} df", p_statement(test.p_value)) if test else ""
        kind = Cell(model.description.label, model.description.detail)
        evidence = discrimination_answer.evidence(view, model)
        first = next(each for each in view.models if each.summary.source == summary.source)
        terms = summary.source if first is model or len(summary.source) < LONG_TEXT else f"as {wording.subject(first)}"
        table.add(model.name, kind, terms, ratio, evidence)
    sizes = f"{wording.sample(view)}."
    if view.has_holdout:
        sizes = f"Tests of a fit: {wording.learning_sample(view)}. AUC of any other: {sizes}"
    return table.build(f"The models, and the evidence on whether each beats chance. {sizes}")


def _fit_table(view: View, fitted: list[ModelView]) -> Table:
    labels = (measure.label for measure in LIKELIHOOD)
    table = tables.TableBuilder(view, "Model", "Coefficients", "Events per parameter", "Cases needed", *labels)
    for model in fitted:
        rows = {row.measure: row for row in model.summary.estimates}
        cells = (
            Cell(view.numbers.estimate(row), mark=table.mark(row.note) if isnan(row.estimate) else "")
            for row in (rows[measure.name] for measure in LIKELIHOOD)
        )
        events = model.summary.events_per_parameter
        per_parameter = fixed(events, 1) if isfinite(events) else ""
        table.add(model.name, count(model.summary.parameters), per_parameter, needed(model), *cells)
    is_cox = [model.summary.is_cox and not model.summary.parent for model in fitted]
    return table.build(
        "Size and fit.",
        "" if all(is_cox) else "Events per parameter counts the rarer class and leaves out the intercept.",
        "The cases needed are Riley's minimum. For the deviance and the information criteria lower is better, among "
        "models fitted to the same rows; the null deviance is that with no predictors.",
        f"{wording.fitted_sample(view, fitted[0])}.",
        "A Cox model counts the events of its whole follow-up. Its deviances come from the partial likelihood, and "
        "compare only with those of Cox models with the same strata."
        if any(is_cox)
        else "",
    )


def _curve_figure(view: View, curve: FittedCurve) -> Figure:
    hidden = sum(cases for cases in curve.marks_cases if privacy.hides(view, cases))
    caption = words.joined(
        f"The fitted probability of an event, with its pointwise {view.level} band, over the data: events along the "
        f"top and non-events along the bottom{', in bins' if curve.binned else ''}; a larger mark holds more cases. "
        "Where the curve crosses the threshold, it cuts the cases into the four cells of the confusion matrix.",
        f"{privacy.left_out(view, 'Marks')} Together they hold {counted(hidden, 'case')}." if hidden else "",
        f"{wording.fitted_sample(view, view.lead)}.",
    )
    return panels.figure(view, [figures.curve], caption, wide=True)


def diagnostics_figure(view: View) -> Figure:
    models = panels.drawn(view, figures.residuals)
    binned = any(model.summary.diagnostics and model.summary.diagnostics.binned for model in models)
    merged = ", with nearby rows merged into one dot" if binned else ""
    caption = words.joined(
        "Binned residuals: the mean of outcome less probability, in bins of the fitted probability. Under a right "
        f"model about {view.level} of the dots fall in the shading, with no pattern.",
        f"Influence: the deviance residual against the leverage{merged}; the ring marks the largest Cook's distance."
        if panels.drawn(view, figures.influence)
        else "The plot of influence is left out, as it shows single rows.",
        f"{wording.fitted_sample(view, models[0])}.",
    )
    return panels.figure(view, [figures.residuals, figures.influence], caption)
