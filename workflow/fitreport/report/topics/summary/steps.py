"""What to do next: the failed checks, the warnings and the remedies, gravest first."""

from collections.abc import Iterator
from dataclasses import replace
from math import isinf

from fitreport import words
from fitreport.estimates import Alert
from fitreport.evaluation import remarks
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.lack_of_fit.alerts import faults, flattered, misfit_alerts
from fitreport.evaluation.lack_of_fit.records import LackOfFit
from fitreport.evaluation.savings import no_model_is_cheaper
from fitreport.monitoring.checks import is_broken_feed
from fitreport.report import wording
from fitreport.report.blocks import Notice
from fitreport.report.topics.baseline import attribution
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.fairness import answer as fairness_answer
from fitreport.report.topics.grades import answer as grades
from fitreport.report.topics.lack_of_fit import answer as fit_answer
from fitreport.report.topics.summary import keys, scorecard
from fitreport.report.topics.threshold import answer as threshold_answer
from fitreport.report.view import ModelView, View

LABELS = {"grave": "Warning", "caution": "Caution", "note": "Note"}
MOST_CHECKS, LONGEST_FORMULA = 2, 200
MEND_THE_FIT, DRIFT = "Mend the fit", "Drift"
# The step for a question that fails, where none is worked out from the findings.
REMEDIES = {
    "data": ("Data", "Mend the data, and run again: every other answer rests on them."),
    "fit": (MEND_THE_FIT, "Refit with the terms that its section shows to be missing, and judge that on other rows."),
    "value": ("Value", "Change the threshold, or mend the model, before you act on its flags."),
    "new_rows": ("New rows", "Recalibrate it on rows like those it will meet. If it ranks worse there, refit it."),
    "groups": ("Gaps", "Find out why the groups fare differently, and decide whether that is justified."),
    "drift": (DRIFT, "Find out what changed in the rows, and whether the model still suits them."),
}
MEND_THE_FEED = Notice(
    "grave", "Mend the feed", "Put the data right and run this batch again, before you change anything in the model."
)
BY_A_CURVE = "To put a column p through a curve, fit the `formula` rcs(logit(p), 4)."
# The step where the data are in doubt, by the verdict's standing.
DOUBTS = {
    "leak": "Find out whether what may give the outcome away is known before it. If not, leave it out and run again.",
    "selective": "Get the outcomes of a fair sample of all the rows, or leave out the rows too recent to have one.",
}


def yes_no_remedies(view: View) -> dict[str, Notice]:
    """The steps that are worked out from the findings, by the question that each answers."""
    return _with_cause(view, dict(_remedies(view, view.lead))) if view.applies("threshold") else {}


def steps(view: View, worked_out: dict[str, Notice] | None = None) -> list[Notice]:
    """Every fault on the scorecard gets a step, unless a broken feed may be the cause of them all."""
    remedies = yes_no_remedies(view) if worked_out is None else worked_out
    is_feed_broken = any(map(is_broken_feed, view.checks))
    advice = [MEND_THE_FEED] if is_feed_broken else _by_question(view, remedies)
    if any(map(_is_of_drift, view.findings.alerts)):
        advice = [each for each in advice if each.label != DRIFT]
    found = [*_failed(view), *advice, *_warnings(view, "fit" in remedies and not is_feed_broken)]
    # The cause, with its remedy, leads the failed checks that it explains.
    cause = remedies.get("new_rows") if view.findings.lead_model in view.findings.attributions else None
    return sorted(found, key=lambda notice: (list(LABELS).index(notice.severity), notice is not cause))


def settings(view: View, found: list[Notice]) -> str:
    """The sentences that page one leaves out because they name a key, each under the name of its row or step."""
    rows = ((scorecard.QUESTIONS.get(name, name), each.reason) for name, each in view.verdicts.by_question.items())
    named = (*rows, *((f"{each.label}:", each.text) for each in found))
    return words.joined(*(f"{name} {keyed}" for name, text in named if (keyed := keys.split(text)[1])))


def _is_of_drift(alert: Alert) -> bool:
    """Such a warning names what moved and says what to do, so it serves as the step for that question."""
    return alert.topic == "drift" and alert.text.startswith("Severe drift since")


def _warnings(view: View, names_misfit: bool) -> Iterator[Notice]:
    """A warning that several models share is given once, and that of a misfit is left out if its remedy is given."""
    mended = view.lead.findings.lack_of_fit if names_misfit else None
    said = [each for each in misfit_alerts(mended, view.lead.name) if each.severity == "caution"] if mended else []
    alerts = (alert for alert in view.findings.alerts if alert not in said)
    # The warning tests for any difference, and in more measures; the verdict only for a gap that matters.
    own = (
        alert for alert in view.findings.alerts if (alert.topic, alert.model) == ("groups", view.findings.lead_model)
    )
    of_groups = {alert.text for alert in own} if view.verdicts.groups.verdict != "fail" else set()
    of_drift = {alert.text for alert in view.findings.alerts if _is_of_drift(alert)}
    models = wording.grouped(((alert.severity, alert.text), alert.model) for alert in alerts)
    for (severity, text), names in models.items():
        label = DRIFT if text in of_drift else LABELS[severity]
        if not view.single and all(names):
            quoted = dict.fromkeys(map(words.quoted, names))
            label += " on " + ("every model" if len(quoted) == len(view.config.models) else words.listed(quoted))
        aside = "That is apart from the verdict on groups." if text in of_groups else ""
        yield Notice(severity, label, words.joined(words.sentence(text), aside))


def _failed(view: View) -> Iterator[Notice]:
    """The warning of severe drift gives each PSI and the limit, so those failures are not said twice."""
    is_warned = any((alert.topic, alert.severity) == ("drift", "grave") for alert in view.findings.alerts)
    failed = [each for each in checks_answer.worst_first(view) if each.verdict == "fail"]
    unsaid = [
        each for each in failed if not (is_warned and each.standard and (each.measure, each.batches) == ("psi", 1))
    ]
    for check in (unsaid or failed[:1])[:MOST_CHECKS]:
        yield Notice("grave", "Failed check", checks_answer.failure(view, check))
    broken = [each for each in view.checks if each.pooled and each.pooled.verdict == "fail"]
    for check in broken[:MOST_CHECKS]:
        text = f"This batch cannot tell, but {checks_answer.pooled(view, check)}."
        yield Notice("caution", "Open check", words.joined(checks_answer.failure(view, check), text))


def _is_useless(model: ModelView) -> bool:
    """Whether it fails to rank, or is not even shown to beat chance."""
    return model.verdicts.ranking.verdict == "fail" or model.verdicts.ranking.standing in ("unproven", "worse")


def _to_mend(model: ModelView) -> LackOfFit | None:
    search = model.findings.lack_of_fit
    has_remedy = search and search.overall.remedy and not search.rests_on_rows
    return search if has_remedy and model.verdicts.fit.verdict == "fail" and not _is_useless(model) else None


def _by_question(view: View, remedies: dict[str, Notice]) -> Iterator[Notice]:
    """A model that does not rank is past mending, so its other faults get no step."""
    found = view.findings.attributions.get(view.findings.lead_model)
    for question, verdict in view.verdicts.by_question.items():
        label, remedy = REMEDIES.get(question, ("", ""))
        is_answered = question == "new_rows" and "calibration" in remedies and _fails_on_calibration_alone(view)
        if is_answered and not (found and found.population_lowers_auc):
            continue
        if question in remedies:
            yield remedies[question]
        elif verdict.verdict == "fail" and remedy and (question == "data" or view.verdicts.ranking.verdict != "fail"):
            gap = fairness_answer.clearest(view) if question == "groups" and view.applies("fairness") else ""
            yield Notice("grave" if question == "data" else "caution", label, words.joined(gap, remedy))
        elif question == "data" and verdict.verdict == "inconclusive" and verdict.standing in DOUBTS:
            yield Notice("grave", label, DOUBTS[verdict.standing])


def _fails_on_calibration_alone(view: View) -> bool:
    """Whether the fault on new rows is the one that the step on the probabilities answers."""
    return scorecard.repeats_a_row(view) and view.verdicts.ranking.verdict != "fail"


def _remedies(view: View, model: ModelView) -> Iterator[tuple[str, Notice]]:
    if _is_useless(model):
        if model.verdicts.ranking.standing != "better":
            yield "value", Notice("caution", "Threshold", threshold_answer.threshold(view, model))
        if model.verdicts.ranking.standing != "worse":
            rows = "" if model.verdicts.ranking.verdict == "fail" else ", or gather more rows"
            yield "ranking", Notice("caution", "Start again", f"Look for stronger predictors{rows}.")
        return
    yield from for_the_fit(view, model)
    if model.verdicts.calibration.verdict == "fail":
        yield "calibration", Notice("caution", "Probabilities", _for_probabilities(model))
    if (tests := model.findings.grades) and tests.too_low and not model.basis.is_learnt_from:
        remedy = f"Raise the {grades.probability(view)} there, or recalibrate. `recalibrate` adjusts every grade."
        yield "calibration", Notice("caution", "Grades", f"{grades.too_low(view, model)} {remedy}")
    if text := _threshold(view, model):
        costs = view.findings.costs
        is_urgent = model.verdicts.value.verdict == "fail" or (costs and no_model_is_cheaper(model, costs))
        yield "value", Notice("caution" if is_urgent else "note", "Threshold", text)


def for_the_fit(view: View, model: ModelView) -> Iterator[tuple[str, Notice]]:
    """The steps that serve any type of outcome."""
    if search := _to_mend(model):
        formula = (
            search.overall.remedy if len(search.overall.remedy) <= LONGEST_FORMULA else "the formula in fit_tests.csv"
        )
        link = (
            f", with the {search.link} link" if search.link else search.method and f", with `method: {search.method}`"
        )
        whose = words.capital(wording.subject(model))
        advice = f"Fit {formula}{link}, and judge it on other rows: {flattered(search.flattery)}."
        text = words.joined(f"{whose} does not fit: it has {faults(search, 2)}.", advice, fit_answer.care(view, search))
        yield "fit", Notice("caution", MEND_THE_FIT, text)
    if model.verdicts.new_rows.verdict == "fail" and model.summary.learns_ranking and not view.findings.pooled:
        yield "new_rows", Notice("caution", "New rows", "Use a simpler model, or fit it to more rows, or later ones.")


def _with_cause(view: View, remedies: dict[str, Notice]) -> dict[str, Notice]:
    """What changed since the baseline takes the place of the general advice on new rows."""
    model, found = view.lead, view.findings.attributions.get(view.lead.name)
    if found is None or _is_useless(model):
        return remedies
    text, label = attribution.step(view, found), attribution.LABELS[found.remedy]
    is_grave = found.remedy != "undecided" and any(
        (check.model, check.verdict, check.against_baseline) == (model.name, "fail", True) for check in view.checks
    )
    step = Notice("grave" if is_grave else "caution", label, words.joined(text, attribution.remedy(model, found)))
    others = {question: each for question, each in remedies.items() if question != "calibration"}
    if found.remedy == "refit":
        return others | {"new_rows": step}
    if found.remedy == "recalibrate":
        how = remedies.get("calibration")
        return others | {"new_rows": replace(step, text=words.joined(text, how.text)) if how else step}
    if found.population_lowers_auc:
        fails = model.verdicts.new_rows.verdict == "fail"
        return remedies | {"new_rows": step if fails or is_grave else replace(step, severity="note")}
    return remedies


def _for_probabilities(model: ModelView) -> str:
    """A new level and slope cannot straighten a bend, and shrinkage mends only what is too extreme."""
    summary, found = model.summary, model.verdicts.calibration.faults
    if isinf(model.value("log_loss")):
        return "Keep its probabilities off 0 and 1."
    if found == "off in parts of their range":
        if summary.learns_ranking:
            return "They bend, which a new level and slope cannot mend. Refit with the curves or terms that it lacks."
        return f"They bend, which a new level and slope cannot mend. Recalibrate them with a curve. {BY_A_CURVE}"
    if not summary.learns_ranking:
        advice = "Recalibrate them, with a curve if a bend remains, and judge the result on other rows."
        return f"{advice} Set `recalibrate: slope`. {BY_A_CURVE}"
    if found == "too extreme" and not summary.overfits:
        return "Fit fewer terms, shrink the coefficients, or fit it to more rows. `penalty` shrinks a binomial fit."
    return "Recalibrate them on rows like those that it will meet. Give its frozen file `recalibrate: slope`."


def _threshold(view: View, model: ModelView) -> str:
    if model.findings.seen_in_training:
        return threshold_answer.threshold(view, model)
    if not (costs := view.findings.costs):
        how = "one was picked on these rows" if model.chosen.is_tuned else "the default applies"
        asks = f"No threshold was given, so {how}. State what each kind of error costs, or a target, to choose one."
        return asks if model.chosen.by_default and not model.chosen.from_baseline else ""
    point = model.point("min_cost")
    if point is None or (standing := remarks.cheapest_threshold(model, point, costs)) == "saves_nothing":
        return "At these costs, no threshold is shown to save anything over using no model."
    if standing == "worth_moving_to":
        best, in_use = (model.leading("expected_cost", name) for name in (point.name, CHOSEN))
        return (
            f"At {wording.threshold(point)} in place of {wording.threshold(model.chosen)}, the cost per "
            f"{view.terms.case} would be {view.numbers.with_interval(best)}, not {view.numbers.estimate(in_use)}. "
            f"Using no model costs {view.numbers.money(costs.without_model.expected_cost)}. These rows picked "
            f"{wording.threshold(point)}, so confirm any saving on others."
        )
    return ""
