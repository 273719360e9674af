"""What to do next: the failed checks, the warnings and the remedies, gravest first."""

from collections.abc import Iterator
from math import isinf

from fitreport import words
from fitreport.evaluation import remarks
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.lack_of_fit.alerts import faults, flattered, misfit_alerts
from fitreport.evaluation.lack_of_fit.records import LackOfFit
from fitreport.evaluation.savings import no_model_is_cheaper
from fitreport.report import wording
from fitreport.report.blocks import Notice
from fitreport.report.formatter import bracketed
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.grades import answer as grades_answer
from fitreport.report.topics.summary.scorecard import split_reason
from fitreport.report.topics.threshold import answer as threshold_answer
from fitreport.report.view import ModelView, View

LABELS = {"grave": "Warning", "caution": "Caution", "note": "Note"}
MOST_CHECKS, LONGEST_FORMULA = 2, 200
# The step for a question that fails, where none is worked out from the findings.
REMEDIES = {
    "data": ("Data", "Mend the data, and run again: every other answer rests on them."),
    "fit": ("Mend the fit", "Refit with the terms that its section shows to be missing, and judge that on other rows."),
    "value": ("Value", "Change the threshold, or mend the model, before you act on its flags."),
    "new_rows": ("New rows", "Recalibrate it on rows like those it will meet. If it ranks worse there, refit it."),
    "groups": ("Gaps", "Find out why the groups fare differently, and decide whether that is justified."),
    "drift": ("Drift", "Find out what changed in the rows, and whether the model still suits them."),
}


def steps(view: View) -> list[Notice]:
    """Every fault on the scorecard gets a step."""
    remedies = dict(_remedies(view, view.lead)) if view.applies("threshold") else {}
    found = [*_failed(view), *_by_question(view, remedies), *_warnings(view)]
    return sorted(found, key=lambda notice: list(LABELS).index(notice.severity))


def _warnings(view: View) -> Iterator[Notice]:
    """A warning that several models share is given once, and that of a misfit is left out if its remedy is given."""
    mended = _to_mend(view.lead) if view.applies("lack_of_fit") else None
    said = [each for each in misfit_alerts(mended, view.lead.name) if each.severity == "caution"] if mended else []
    alerts = (alert for alert in view.findings.alerts if alert not in said)
    models = wording.grouped(((alert.severity, alert.text), alert.model) for alert in alerts)
    for (severity, text), names in models.items():
        label = LABELS[severity]
        if not view.single and all(names):
            quoted = dict.fromkeys(map(words.quoted, names))
            label += " on " + ("every model" if len(quoted) == len(view.config.models) else words.listed(quoted))
        yield Notice(severity, label, words.sentence(text))


def _failed(view: View) -> Iterator[Notice]:
    for check in [each for each in view.checks if each.verdict == "fail"][:MOST_CHECKS]:
        name, figures = checks_answer.name(view, check), bracketed(*checks_answer.figures(view, check))
        text = f"{bracketed(name.text, name.under)} is {figures}, and must be {checks_answer.limit(view, check)}."
        yield Notice("grave", "Failed check", text)


def _is_useless(model: ModelView) -> bool:
    """Whether it fails to rank, or is not even shown to beat chance."""
    return model.verdicts.ranking.verdict == "fail" or model.verdicts.ranking.standing in ("unproven", "worse")


def _to_mend(model: ModelView) -> LackOfFit | None:
    search = model.findings.lack_of_fit
    has_remedy = search and search.overall.remedy and not search.rests_on_rows
    return search if has_remedy and model.verdicts.fit.verdict == "fail" and not _is_useless(model) else None


def _by_question(view: View, remedies: dict[str, Notice]) -> Iterator[Notice]:
    """A model that does not rank is past mending, so its other faults get no step."""
    for question, verdict in view.verdicts.by_question.items():
        (label, remedy), keyed = REMEDIES.get(question, ("To settle it", "")), split_reason(verdict)[1]
        if question in remedies:
            yield remedies[question]
        elif verdict.verdict == "fail" and remedy and (question == "data" or view.verdicts.ranking.verdict != "fail"):
            yield Notice("grave" if question == "data" else "caution", label, words.joined(remedy, keyed))
        if verdict.verdict == "inconclusive" and keyed:
            yield Notice("caution", label, keyed)


def _remedies(view: View, model: ModelView) -> Iterator[tuple[str, Notice]]:
    """The steps that are worked out from the findings, each with the question that it answers."""
    if _is_useless(model):
        standing = model.verdicts.ranking.standing
        if standing != "better":
            yield "value", Notice("caution", "Threshold", threshold_answer.threshold(view, model))
        if standing != "worse":
            rows = "" if model.verdicts.ranking.verdict == "fail" else ", or gather more rows"
            yield "ranking", Notice("caution", "Start again", f"Look for stronger predictors{rows}.")
        return
    if search := _to_mend(model):
        formula = (
            search.overall.remedy if len(search.overall.remedy) <= LONGEST_FORMULA else "the formula in fit_tests.csv"
        )
        link = f", with the {search.link} link" if search.link else ""
        whose = words.capital(wording.subject(model))
        advice = f"Fit {formula}{link}, and judge it on other rows: {flattered(search.flattery)}."
        text = f"{whose} does not fit: it has {faults(search, 2)}. {advice}"
        yield "fit", Notice("caution", "Mend the fit", text)
    if model.verdicts.calibration.verdict == "fail":
        how = "Fit fewer terms, or set `penalty`" if model.summary.learns_ranking else "Set `recalibrate: slope`"
        how = "Recalibrate its frozen file on new rows" if model.summary.overfits or model.basis.is_held_out else how
        how = "Keep its probabilities off 0 and 1" if isinf(model.value("log_loss")) else how
        yield "calibration", Notice("caution", "Recalibrate", f"{how}.")
    if model.verdicts.new_rows.verdict == "fail" and model.summary.learns_ranking and not view.findings.pooled:
        yield "new_rows", Notice("caution", "New rows", "Use a simpler model, or fit it to more rows, or later ones.")
    if (tests := model.findings.grades) and tests.too_low and not model.basis.is_learnt_from:
        remedy = f"Raise the {grades_answer.probability(view)} there, or set `recalibrate`."
        yield "calibration", Notice("caution", "Grades", f"{grades_answer.too_low(view, model)} {remedy}")
    if text := _threshold(view, model):
        costs = view.findings.costs
        is_urgent = model.verdicts.value.verdict == "fail" or (costs and no_model_is_cheaper(model, costs))
        yield "value", Notice("caution" if is_urgent else "note", "Threshold", text)


def _threshold(view: View, model: ModelView) -> str:
    if model.findings.seen_in_training:
        return threshold_answer.threshold(view, model)
    if not (costs := view.findings.costs):
        asks = "No threshold was given, so the default applies. State `costs`, or a target, to choose one."
        return asks if model.chosen.by_default and not model.chosen.from_baseline else ""
    point = model.point("min_cost")
    if point is None or (standing := remarks.cheapest_threshold(model, point, costs)) == "saves_nothing":
        return "At these costs, no threshold is shown to save anything over using no model."
    if standing == "worth_moving_to":
        best, in_use = (model.leading("expected_cost", name) for name in (point.name, CHOSEN))
        return (
            f"At {wording.threshold(point)} in place of {wording.threshold(model.chosen)}, the cost per "
            f"{view.terms.case} would be {view.numbers.with_interval(best)}, not {view.numbers.estimate(in_use)}."
        )
    return ""
