"""What several classes bring to page one."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation.lack_of_fit.alerts import faults
from fitreport.numbers import counted
from fitreport.report import wording
from fitreport.report.blocks import Notice, Section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.topics.expected import answer as expected_answer
from fitreport.report.topics.summary import section as shared
from fitreport.report.topics.summary import steps
from fitreport.report.topics.summary.gist import best_of_several
from fitreport.report.views import ClassView

MOST_NAMED = 6
RETRAIN = "Have the model trained again on rows like these"


def build(view: ClassView) -> Section:
    if not view.applies("discrimination"):
        shares = (expected_answer.shares(view, each) for each in view.findings.expected[:3])
        subject = words.joined(_outcome(view), *shares)
        return shared.summary(view, shared.Parts(amounts=expected_answer.verdict(view), subject=subject))
    data, best = view.findings.data, "" if view.single or shared.holds_back(view) else best_of_several(view)
    subject = words.joined(
        _outcome(view),
        shared.source(view),
        f"The data are {counted(data.rows_used, 'row')} of {view.source}.",
        shared.rows_judged(view),
        decision(view),
    )
    saving = answer.saving(view) if view.verdicts.value.verdict == "fail" or not shared.holds_back(view) else ""
    parts = shared.Parts(
        amounts=words.joined(answer.accuracy(view), answer.worst_mistakes(view, 1), saving, best),
        subject=subject,
        pictures=figures.at_a_glance(view),
        measures=shared.headline_table(view),
        remedies=dict(_remedies(view)),
    )
    return shared.summary(view, parts)


def decision(view: ClassView) -> str:
    if view.lead.findings.are_labels:
        return answer.origin_of_costs(view)
    rule = "the class of least expected cost" if view.config.costs else "its most probable class"
    return words.joined(f"Each {view.terms.case} is given {rule}.", answer.origin_of_costs(view))


def _outcome(view: ClassView) -> str:
    outcome, names = words.quoted(view.findings.data.outcome), list(map(words.quoted, view.names))
    if view.outcome.ordered:
        return f"The outcome {outcome} has {len(names)} grades, from {names[0]} to {names[-1]}."
    listed = "" if names[MOST_NAMED:] else f": {words.listed(names)}"
    return f"The outcome {outcome} has {len(names)} classes{listed}."


def _remedies(view: ClassView) -> Iterator[tuple[str, Notice]]:
    model, verdicts = view.lead, view.verdicts
    if failed := verdicts.ranking.failed_classes:
        label, others = ("Weak cuts", "better grades") if view.outcome.ordered else ("Weak classes", "other classes")
        text = f"Look for predictors that tell {_some(failed)} from the {others}, or merge classes that are alike."
        yield "ranking", Notice("caution", label, text)
        return
    yield from steps.for_the_fit(view, model)
    search = model.findings.lack_of_fit
    if verdicts.fit.verdict == "fail" and search and not (search.overall.remedy or search.rests_on_rows):
        has_terms = any(each.test.remedy for each in search.findings)
        mend = "Train it again with those terms" if has_terms else "No added term mends it. Try a model of another form"
        text = f"{words.capital(wording.subject(model))} does not fit: it has {faults(search, 2)}. {mend}."
        yield "fit", Notice("caution", steps.MEND_THE_FIT, text)
    if failed := verdicts.calibration.failed_classes:
        mend = "Refit it with more rows, or the terms that it lacks" if model.is_fitted else RETRAIN
        text = f"Do not take those of {_some(failed)} at face value. {mend}, and judge the result on other rows."
        yield "calibration", Notice("caution", "Probabilities", text)
    if verdicts.value.verdict == "fail":
        plain = words.quoted(model.findings.without_model.predicted)
        text = f"Mend it before you act on it: calling every {view.terms.case} {plain} costs no more."
        yield "value", Notice("caution", "Value", text)
    elif not view.config.costs:
        text = "Every mistake counts alike here. State what each kind costs, to learn whether it is worth using."
        yield "value", Notice("note", "Costs", text)


def _some(names: list[str]) -> str:
    return words.few(list(map(words.quoted, names)), most=3)
