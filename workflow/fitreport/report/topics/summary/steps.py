"""What to do next: the failed checks, the warnings and the remedies, gravest first."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation import remarks
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.lack_of_fit.alerts import faults, misfit_alerts
from fitreport.evaluation.lack_of_fit.records import LackOfFit
from fitreport.report import wording
from fitreport.report.blocks import Notice
from fitreport.report.formatter import bracketed
from fitreport.report.topics.calibration import answer as calibration_answer
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.fairness import answer as fairness_answer
from fitreport.report.topics.grades import answer as grades_answer
from fitreport.report.topics.summary.scorecard import Row
from fitreport.report.topics.threshold import answer as threshold_answer
from fitreport.report.view import ModelView, View

LABELS = {"grave": "Warning", "caution": "Caution", "note": "Note"}
MOST_CHECKS, LONGEST_FORMULA = 2, 200


def steps(view: View, rows: list[Row]) -> list[Notice]:
    """Every fault on the scorecard gets a step."""
    remedies = _remedies(view, view.lead) if view.applies("threshold") else ()
    found = [*_failed(view), *remedies, *_for_other_faults(view, rows), *_warnings(view)]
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
    return model.verdicts.ranking.verdict == "fail"


def _to_mend(model: ModelView) -> LackOfFit | None:
    search = model.findings.lack_of_fit
    has_remedy = search and search.has_wrong_shape and search.overall.remedy and not search.rests_on_rows
    return search if has_remedy and not _is_useless(model) else None


def _remedies(view: View, model: ModelView) -> Iterator[Notice]:
    if _is_useless(model):
        yield Notice("caution", "Threshold", threshold_answer.threshold(view, model))
        if model.verdicts.ranking.standing == "unproven":
            yield Notice("caution", "Start again", "Look for stronger predictors, or gather more rows.")
        return
    if search := _to_mend(model):
        formula = (
            search.overall.remedy if len(search.overall.remedy) <= LONGEST_FORMULA else "the formula in fit_tests.csv"
        )
        link = f", with the {search.link} link" if search.link else ""
        whose = words.capital(wording.subject(model))
        text = f"{whose} does not fit: it has {faults(search, 2)}. Fit {formula}{link}, and judge it on other rows."
        yield Notice("caution", "Mend the fit", text)
    if model.verdicts.calibration.standing == "off":
        how = "Fit fewer terms, or set `penalty`" if model.summary.learns_ranking else "Set `recalibrate: slope`"
        how = "Recalibrate its frozen file on new rows" if model.summary.overfits or model.basis.is_held_out else how
        yield Notice("caution", "Recalibrate", f"The probabilities are {calibration_answer.faults(model)}. {how}.")
    if text := _threshold(view, model):
        yield Notice("caution" if model.verdicts.value.cost.estimate_is_higher else "note", "Threshold", text)


def _for_other_faults(view: View, rows: list[Row]) -> Iterator[Notice]:
    """The steps for faults that have no warning, and no remedy to be worked out."""
    verdicts = view.verdicts
    failed = {row.section for row in rows if row.mark == "fail"}
    if "fairness" in failed and (gap := fairness_answer.clearest(view, view.findings.lead_model)):
        text = f"Find out why {words.quoted(gap.group)} fares differently, and decide whether that is justified."
        yield Notice("caution", "Gaps", text)
    if "grades" in failed:
        remedy = f"Raise the {grades_answer.probability(view)} there, or set `recalibrate`."
        yield Notice("caution", "Grades", f"{grades_answer.too_low(view, view.lead)} {remedy}")
    if verdicts.calibration.standing == "overcertain":
        yield Notice("caution", "Probabilities", "One of exactly 0 or 1 proved wrong. Keep them off those bounds.")
    if "decisions" in failed:
        text = "At this threshold, flagging all or none has more. Mend the model before you act on it."
        yield Notice("caution", "Net benefit", text)
    if verdicts.new_rows.standing == "fallen":
        yield Notice("caution", "Refit", "It ranks worse than at the baseline, which recalibration cannot mend.")
    elif verdicts.new_rows.holding == "loses" and not view.lead.findings.seen_in_training:
        text = "Much of its lead over chance is lost on new rows. Use a simpler model, or gather more rows."
        yield Notice("caution", "Overfitting", text)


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
