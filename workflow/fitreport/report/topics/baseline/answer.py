"""The changes and shifts since the baseline, arranged as their tables and figures read them."""

from math import isnan

from fitreport.evaluation.since_baseline import Change, Shift
from fitreport.report import wording
from fitreport.report.view import ModelView, View
from fitreport.stats.measures import MEASURES
from fitreport.words import quoted

MOST_SCORES_DRAWN = 3


def find(view: View, model: str, measure: str, point: str = "", group: str = "", class_name: str = "") -> Change | None:
    return view.baseline.find(model, measure, point, group, class_name) if view.baseline else None


def headline_changes(view: View, model: ModelView) -> list[Change]:
    """The headline measures, the level of the probabilities, and whatever else a check compares with the baseline."""
    measures = [*view.headline_measures(model), *([("observed_expected", "")] if model.summary.is_probability else [])]
    checks = (check for check in view.checks if check.against_baseline and check.model == model.name)
    places = [(*each, "", "") for each in measures]
    places += [(check.measure, check.point, "", check.class_name) for check in checks if not check.group]
    ordered = sorted(dict.fromkeys(places), key=lambda each: each[1])
    return [change for each in ordered if (change := find(view, model.name, *each)) and is_known(change)]


def is_known(change: Change) -> bool:
    """Whether either run has the figure."""
    return not (isnan(change.before) and isnan(change.now))


def reading(change: Change) -> str:
    """As its `direction`, but `better` or `worse` for a measure that has a good end."""
    moved, better = change.direction, MEASURES[change.measure].better
    if moved in ("higher", "lower") and better in ("higher", "lower"):
        return "better" if moved == better else "worse"
    return moved


def label(view: View, shift: Shift, in_sentence: bool = False) -> str:
    name, class_name = (quoted(each) if in_sentence else each for each in (shift.name, shift.class_name))
    if shift.kind == "predictor":
        return name
    scores = ("the scores" if in_sentence else "Scores") + ("" if view.single else f" of {name}")
    return f"{scores} for {class_name}" if shift.class_name else scores


def shifts(view: View) -> list[Shift]:
    """Scores, then predictors. Within each, those beyond chance come first, and then the largest."""
    found = view.baseline.shifts if view.baseline else ()
    return sorted(found, key=lambda shift: (shift.kind != "score", not shift.is_beyond_chance, -shift.psi))


def periods(view: View) -> dict[str, list[Shift]]:
    """The shifts by period, in order of time. A lone period is left out, as it repeats the overall figures."""
    found = wording.grouped((shift.group, shift) for shift in (view.baseline.by_period if view.baseline else ()))
    return dict(sorted(found.items())) if len(found) > 1 else {}


def drawn_scores(view: View) -> dict[str, Shift]:
    """By the figure's key."""
    scores = [shift for shift in shifts(view) if shift.kind == "score"][:MOST_SCORES_DRAWN]
    return {f"score-shift-{number}": shift for number, shift in enumerate(scores, 1)}
