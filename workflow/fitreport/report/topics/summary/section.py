"""Page one: the answer, the headline measures and the warnings."""

from collections.abc import Callable, Iterator

from fitreport import words
from fitreport.numbers import count, counted
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Column, Notice, Paragraph, Section, Table, with_content
from fitreport.report.profiles import Question
from fitreport.report.topics import recalibration
from fitreport.report.topics.baseline import drift
from fitreport.report.topics.calibration import answer as calibration_answer
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.checks.section import up_front
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.comparison import answer as comparison_answer
from fitreport.report.topics.costs import answer as costs_answer
from fitreport.report.topics.decisions import answer as decisions_answer
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.expected import answer as expected_answer
from fitreport.report.topics.expected import section as expected_section
from fitreport.report.topics.fairness import answer as fairness_answer
from fitreport.report.topics.grades import answer as grades_answer
from fitreport.report.topics.lack_of_fit import answer as fit_answer
from fitreport.report.topics.pooled import answer as pooled_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.topics.summary.gist import gist
from fitreport.report.topics.threshold import answer as threshold_answer
from fitreport.report.view import ModelView, View

GROUPS = "Is it alike in all groups?"
SEVERITY_LABELS = {"grave": "Warning", "caution": "Caution", "note": "Note"}
# An answer is empty where the run has nothing to say.
QUESTIONS: dict[Question, tuple[str, Callable[[View, ModelView], str]]] = {
    "ranking": ("How good is it?", discrimination_answer.ranking),
    "agreement": ("How often is it right?", classification_answer.agreement),
    "power": ("How well does it rank?", discrimination_answer.power),
    "finding": ("How good is it?", discrimination_answer.finding),
    "calls": ("What does it flag?", classification_answer.classifications),
    "alerts": ("How many alerts, and how good?", classification_answer.alerts),
    "face_value": (calibration_answer.QUESTION, calibration_answer.answer),
    "fit": (fit_answer.QUESTION, fit_answer.answer),
    "grades": ("Does each grade hold?", lambda view, model: _by_grade(view)),
    "benefit": ("Does acting on it help?", decisions_answer.helps),
    "cost": ("At what cost?", costs_answer.cost),
    "threshold": ("Which threshold?", threshold_answer.threshold),
}


def build(view: View) -> Section:
    notices = list(_notices(view))
    checked = checks_answer.worst_first(view)
    has_failed = bool(checked) and checked[0].verdict == "fail"
    in_doubt = has_failed or any(notice.severity == "grave" for notice in notices)
    if view.has_outcomes:
        answer = words.joined(checks_answer.overall(view), discrimination_answer.verdict(view), gist(view, in_doubt))
        body = [
            Paragraph(_subject(view)),
            *(_one_model(view, view.models[0]) if view.single else _several_models(view)),
        ]
    else:
        answer, body = words.joined(checks_answer.overall(view), expected_answer.verdict(view)), list(_awaiting(view))
    blocks = (
        Paragraph(answer, style="alarm" if has_failed else "verdict"),
        # What may make the figures mislead comes before them.
        *(notice for notice in notices if notice.severity == "grave"),
        up_front(view) if checked else None,
        *body,
        *(notice for notice in notices if notice.severity != "grave"),
    )
    return Section("summary", "Summary", with_content(blocks))


def _awaiting(view: View) -> Iterator[Block]:
    yield Paragraph.of(*(expected_answer.flags(view, each) for each in view.findings.expected), lead="What is flagged?")
    yield Paragraph(drift.answer_in_brief(view), drift.QUESTION)
    yield Paragraph(fairness_answer.answer(view), fairness_answer.QUESTION)
    yield Paragraph(expected_answer.CAVEAT, style="aside")
    if view.single and (table := expected_section.table(view, view.findings.expected[0])):
        yield table


def _subject(view: View) -> str:
    data = view.findings.data
    judged = view.models[0].description.phrase if view.single else f"{len(view.models)} models"
    event = words.listed(dict.fromkeys(map(words.one, (view.terms.event, "event"))), "or")
    dropped = data.rows_read - data.rows_used
    return words.joined(
        f"The question is whether {wording.event(view)}, called {event} below. Predictions come from {judged}.",
        "" if view.single else wording.naming(view, "notice", words.few),
        f"The data are {counted(data.rows_used, 'row')} of {data.file_name}, with {wording.events(view)} "
        f"({view.numbers.percent(data.events / data.cases)}).",
        f"Before weighting, {count(data.event_rows)} of the rows are {view.terms.event}s."
        if data.effective_cases
        else "",
        f"Another {counted(dropped, 'row')} could not be used." if dropped else "",
        f"{counted(data.censored_rows, 'row')} were censored, and the rest are weighted to stand for them."
        * bool(data.censored_rows),
        expected_answer.partly_in(view),
        *(recalibration.finding(view, *pair) for pair in recalibration.pairs(view)),
        f"The figures below are from the holdout, {data.holdout.rule}." if data.holdout else "",
        f"The figures below are cross-validated, on {wording.folds(view.folds)}."
        if view.folds and not data.holdout
        else "",
        f"The {view.numbers.percent(1 - data.gaps.complete_cases / data.cases)} that have a missing value were kept."
        if data.gaps
        else "",
        f"A range in brackets is a {view.level} interval." if view.single else "",
    )


def _one_model(view: View, model: ModelView) -> Iterator[Block]:
    for key in view.profile.questions:
        question, answer = QUESTIONS[key]
        yield Paragraph(answer(view, model), question)
    yield Paragraph(subgroups_answer.answer(view), GROUPS)
    yield Paragraph(pooled_answer.answer(view), pooled_answer.QUESTION)
    yield Paragraph(fairness_answer.answer(view), fairness_answer.QUESTION)
    yield _headline_table(view, model)


def _by_grade(view: View) -> str:
    if found := grades_answer.finding(view):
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
        "Measure",
        "Estimate",
        tables.interval_column(view),
        "No model",
        Column("Basis", "text"),
        *([tables.basis_column(model.basis)] if differs else []),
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
    yield Paragraph(discrimination_answer.ranking_of_several(view), "How good are they?")
    if view.findings.comparisons:
        yield Paragraph(comparison_answer.overview(view), "Which is better?")
    yield Paragraph(calibration_answer.answer_for_several(view), calibration_answer.QUESTION)
    yield Paragraph(fit_answer.answer_for_several(view), fit_answer.QUESTION_OF_SEVERAL)
    yield Paragraph(_by_grade(view), QUESTIONS["grades"][0])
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
    text = words.joined(
        f"Each model flags the {terms.case}s beyond its threshold, which the table gives.",
        *(f"{tables.label(view, name)} is {meanings[name]}." for name, _ in measures if name in meanings),
    )
    yield Paragraph(text, "What do they flag?")
    yield Paragraph(costs_answer.cost_of_several(view), QUESTIONS["cost"][0])
    yield Paragraph(subgroups_answer.answer(view), GROUPS)
    yield Paragraph(pooled_answer.answer(view), pooled_answer.QUESTION)
    yield Paragraph(fairness_answer.answer(view), fairness_answer.QUESTION)
    yield tables.model_table(view, measures, "Headline measures")


def _notices(view: View) -> Iterator[Notice]:
    """A warning that several models share is given once."""
    models = wording.grouped(((alert.severity, alert.text), alert.model) for alert in view.findings.alerts)
    for (severity, text), names in models.items():
        label = SEVERITY_LABELS[severity]
        if not view.single and all(names):
            quoted = dict.fromkeys(map(words.quoted, names))
            label += " on " + ("every model" if len(quoted) == len(view.config.models) else words.listed(quoted))
        yield Notice(severity, label, words.sentence(text))
