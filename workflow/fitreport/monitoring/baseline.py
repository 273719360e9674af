"""This run's figures less a baseline's."""

from collections.abc import Callable, Collection, Iterable, Iterator
from math import hypot, isnan, nan

from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.findings import Evaluation
from fitreport.evaluation.since_baseline import Change, SinceBaseline
from fitreport.stats.intervals import critical_value
from fitreport.stored.summary import RunSummary, StoredEstimate


def match_models(origins: dict[str, str], baseline: Iterable[str]) -> dict[str, str]:
    """Finds each model in the baseline by its name, or that it was frozen under. Two lone models always match."""
    names = list(baseline)
    if len(origins) == len(names) == 1:
        return dict.fromkeys(origins, names[0])
    return {name: name if name in names else origin for name, origin in origins.items() if {name, origin} & set(names)}


def counterpart(name: str, known: Collection[str], key: Callable[[str], object]) -> str:
    """Returns `name` if it is known, or else the only known name with the same key. Failing that, `name`."""
    alike = [] if name in known else [each for each in known if key(each) == key(name)]
    return alike[0] if len(alike) == 1 else name


def changes(
    rows: list[Estimate], baseline: RunSummary, model: str, level: float, group_key: Callable[[str], object]
) -> list[Change]:
    """Subtracts from each of one model's figures the baseline's. `model` is its name in the baseline."""
    stored = {(each.group, each.class_name, each.point, each.measure): each for each in baseline.figures(model)}
    known = {group for group, *_ in stored}
    groups = {group: counterpart(group, known, group_key) for group in {row.group for row in rows}}
    widen = critical_value(level) / critical_value(baseline.level)
    pairs = ((row, stored.get((groups[row.group], row.class_name, row.point, row.measure))) for row in rows)
    return [change(row, before, widen) for row, before in pairs if before is not None]


def as_estimate(figure: StoredEstimate) -> Estimate:
    estimate, lower, upper = (nan if each is None else each for each in (figure.estimate, figure.lower, figure.upper))
    return Estimate(class_name=figure.class_name, measure=figure.measure, estimate=estimate, lower=lower, upper=upper)


def change(row: Estimate, before: StoredEstimate, widen: float = 1.0) -> Change:
    """Each end combines the two intervals' margins on the sides that push it that way, so that skew carries over."""
    earlier = as_estimate(before)
    estimate, lower, upper = earlier.estimate, earlier.lower, earlier.upper
    difference = row.estimate - estimate
    return Change(
        model=row.model,
        class_name=row.class_name,
        group=row.group,
        point=row.point,
        measure=row.measure,
        basis=row.basis,
        baseline_basis=before.basis,
        now=row.estimate,
        before=estimate,
        change=difference,
        lower=difference - hypot(row.estimate - row.lower, widen * (upper - estimate)),
        upper=difference + hypot(row.upper - row.estimate, widen * (estimate - lower)),
    )


def threshold_alerts(findings: Evaluation, since: SinceBaseline) -> Iterator[Alert]:
    """Warns of a threshold that is not the baseline's. That is grave if it is a default, which nobody chose."""
    earlier = {each.model: each.before for each in since.changes if each.measure == "threshold" and not each.group}
    for model in findings.models:
        name, point = model.summary.name, model.classification.points[0]
        before, is_frozen = earlier.get(name, point.threshold), bool(model.summary.description.own_threshold)
        # NaN flags all rows or none, which a frozen model stores as 0 or 1.
        is_kept = before == point.threshold or (isnan(before) and (is_frozen or isnan(point.threshold)))
        # A new fit is meant to get a new threshold from its rule.
        if is_kept or (model.summary.is_fitted and point.is_tuned):
            continue
        was = "set to flag all cases or none" if isnan(before) else f"{before:.15g}"
        remedy = "" if isnan(before) else f" To keep the baseline's, give the model `threshold: {was}`."
        now = f"set to flag {point.flags}" if isnan(point.threshold) else f"{point.threshold:.15g}"
        origin = " by default" if point.by_default else ", tuned afresh" if point.is_tuned else ""
        yield Alert(
            "grave" if point.by_default else "caution",
            f"The threshold is {now}{origin}, but the baseline's was {was}, so the measures and checks at "
            f"the threshold judge another rule.{remedy}",
            name,
        )
