"""Page one: the answer, the headline measures and the warnings."""

from collections.abc import Callable, Iterator

from fitreport.report import checks, grading, tables, wording
from fitreport.report.answers import advice, face_value, gaps, quality, rivals, verdicts
from fitreport.report.answers.gist import gist
from fitreport.report.blocks import Block, Column, Notice, Paragraph, Section, Table
from fitreport.report.numbers import count, counted
from fitreport.report.profiles import Question
from fitreport.report.sections.checks import up_front
from fitreport.report.view import ModelView, View

GROUPS = "Is it alike in all groups?"
SEVERITY_LABELS = {"grave": "Warning", "caution": "Caution", "note": "Note"}
# An answer is empty where the run has nothing to say.
QUESTIONS: dict[Question, tuple[str, Callable[[View, ModelView], str]]] = {
    "ranking": ("How good is it?", quality.ranking),
    "agreement": ("How often is it right?", quality.agreement),
    "power": ("How well does it rank?", quality.power),
    "finding": ("How good is it?", quality.finding),
    "calls": ("What does it flag?", quality.calls),
    "alerts": ("How many alerts, and how good?", quality.alerts),
    "face_value": (face_value.QUESTION, face_value.answer),
    "grades": ("Does each grade hold?", lambda view, model: _by_grade(view)),
    "benefit": ("Does acting on it help?", quality.helps),
    "cost": ("At what cost?", advice.cost),
    "threshold": ("Which threshold?", advice.threshold),
}


def build(view: View) -> Section:
    notices = list(_notices(view))
    checked = checks.worst_first(view)
    has_failed = bool(checked) and checked[0].verdict == "fail"
    in_doubt = has_failed or any(notice.severity == "grave" for notice in notices)
    answer = wording.joined(checks.overall(view), verdicts.verdict(view), gist(view, in_doubt))
    blocks = (
        Paragraph(answer, style="alarm" if has_failed else "verdict"),
        # What may make the figures mislead comes before them.
        *(notice for notice in notices if notice.severity == "grave"),
        *([up_front(view)] if checked else []),
        Paragraph(_subject(view)),
        *(_one_model(view, view.models[0]) if view.single else _several_models(view)),
        *(notice for notice in notices if notice.severity != "grave"),
    )
    return Section("summary", "Summary", blocks)


def _subject(view: View) -> str:
    data = view.findings.data
    judged = wording.description(view.models[0]) if view.single else f"{len(view.models)} models"
    frozen = [wording.subject(model) for model in view.models if model.is_frozen]
    event = wording.listed(dict.fromkeys(map(wording.one, (view.terms.event, "event"))), "or")
    dropped = data.rows_read - data.rows_used
    return wording.joined(
        f"The question is whether {wording.event(view)}, called {event} below. Predictions come from {judged}.",
        f"Frozen, and not refitted here: {wording.few(frozen)}." if frozen and not view.single else "",
        f"The data are {counted(data.rows_used, 'row')} of {data.file_name}, with {wording.events(view)} "
        f"({view.numbers.percent(data.events / data.cases)}).",
        f"Before weighting, {count(data.event_rows)} of the rows are {view.terms.event}s."
        if data.effective_cases
        else "",
        f"Another {counted(dropped, 'row')} could not be used." if dropped else "",
        f"The figures below are from the holdout, {data.holdout.rule}." if data.holdout else "",
        f"A range in brackets is a {view.level} interval." if view.single else "",
    )


def _one_model(view: View, model: ModelView) -> Iterator[Block]:
    for key in view.profile.questions:
        question, answer = QUESTIONS[key]
        if text := answer(view, model):
            yield Paragraph(text, question)
    if gap := gaps.answer(view):
        yield Paragraph(gap, GROUPS)
    yield _headline_table(view, model)


def _by_grade(view: View) -> str:
    if found := grading.finding(view):
        return found
    if not view.config.tests_grades:
        return ""
    needs = "independent, equally weighted rows" if view.probabilities else "probabilities, and not other scores"
    return f"That was not tested, as the tests need {needs}."


def _headline_table(view: View, model: ModelView) -> Table:
    rows = [model.leading(*each) for each in view.headline_measures(model)]
    differs = any(row.basis != model.basis for row in rows)
    table = tables.TableBuilder(
        view,
        Column("Measure", "name"),
        Column("Estimate"),
        tables.interval_column(view),
        Column("No model"),
        Column("Basis", "text"),
        *([Column(wording.BASIS_NAMES[model.basis].capitalize())] if differs else []),
    )
    for row in rows:
        table.add(
            tables.label(view, row.measure),
            *table.beside(row),
            tables.no_model(view, model, row),
            wording.BASIS_NAMES[row.basis],
            *([view.numbers.estimate(model.observed(row.measure, row.point))] if differs else []),
        )
    bases = wording.bases_explained([*(row.basis for row in rows), model.basis])
    apart = " Each is corrected on its own, so they need not fit one confusion matrix." if differs else ""
    return table.build(
        f"Headline measures; those that need a threshold are at the one in use "
        f"({wording.threshold(model.chosen)}). {wording.sample(view)}. {bases}{apart}"
    )


def _several_models(view: View) -> Iterator[Block]:
    if ranking := quality.ranking_of_several(view):
        yield Paragraph(ranking, "How good are they?")
    if view.findings.comparisons:
        yield Paragraph(rivals.overview(view), "Which is better?")
    if view.probabilities:
        yield Paragraph(face_value.answer_for_several(view), face_value.QUESTION)
    if graded := _by_grade(view):
        yield Paragraph(graded, QUESTIONS["grades"][0])
    measures, terms = view.available(view.profile.compared, view.models), view.terms
    meanings = {
        "sensitivity": f"the share of {terms.event}s that it catches",
        "specificity": f"the share of {terms.non_event}s that it leaves alone",
        "precision": f"the share of its {terms.flag}s that are right",
        **dict.fromkeys(
            ("net_benefit", "deployed_net_benefit"),
            f"its hits per {terms.case}, less a charge for {terms.false_alarm}s",
        ),
    }
    text = wording.joined(
        f"Each model flags the {terms.case}s beyond its threshold, which the table gives.",
        *(f"{tables.label(view, name)} is {meanings[name]}." for name, _ in measures if name in meanings),
    )
    yield Paragraph(text, "What do they flag?")
    if cost := advice.cost_of_several(view):
        yield Paragraph(cost, QUESTIONS["cost"][0])
    if gap := gaps.answer(view):
        yield Paragraph(gap, GROUPS)
    yield tables.model_table(view, measures, "Headline measures")


def _notices(view: View) -> Iterator[Notice]:
    """A warning that several models share is given once."""
    models: dict[tuple[str, str], list[str]] = {}
    for alert in view.findings.alerts:
        models.setdefault((alert.severity, alert.text), []).append(alert.model)
    for (severity, text), names in models.items():
        label = SEVERITY_LABELS[severity]
        if not view.single and all(names):
            label += " on " + ("every model" if len(set(names)) == len(view.models) else _names(names))
        yield Notice(severity, label, wording.sentence(text))


def _names(names: list[str]) -> str:
    return wording.listed(map(wording.quoted, dict.fromkeys(names)))
