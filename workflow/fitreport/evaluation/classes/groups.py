"""The figures of several classes in each subgroup and period."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.estimates import IN_ONE_CLUSTER, Estimate
from fitreport.evaluation.calibration import linear_calibration
from fitreport.evaluation.classes.calibration import counted_events, ranking_of
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.groups import FEWEST_OF_A_CLASS, Subgroups, describe_groups
from fitreport.evaluation.uncertainty import Estimator, noted
from fitreport.stats import intervals
from fitreport.stats.arrays import Bools
from fitreport.stats.cases import Cases
from fitreport.stats.measures import MEASURES


def class_subgroups(models: Iterable[list[ClassSample]], rows: Rows, level: float) -> Subgroups:
    """`models` has each model's samples. The note on a class's `events` says if they are too few to judge it by."""
    estimates = []
    for whole in (sample for samples in models for sample in samples):
        for name, members in whole.groups(rows).items():
            design = IN_ONE_CLUSTER if whole.cases.lie_in_one_cluster(members) else ""
            own = _estimates(whole.within(name, members), level)
            estimates += [replace(noted(row, design if row.method else ""), group=name) for row in own]
    groups = (replace(each, events=0.0, caveat=_too_few(each.cases, "cases")) for each in describe_groups(rows))
    return Subgroups(tuple(groups), tuple(estimates))


def _estimates(sample: ClassSample, level: float) -> Iterator[Estimate]:
    cases, everyone = sample.cases, np.ones(len(sample.cases), bool)
    estimator = Estimator(sample.against_rest(0), level, "chosen")
    yield replace(estimator.row("n", cases.n, note="no interval: it describes the sample"), point="")
    yield _rate(estimator, "accuracy", sample.predicted == cases.label, everyone)
    for k, name in enumerate(sample.names):
        view, is_predicted = sample.against_rest(k), sample.predicted == k
        overall, chosen = Estimator(view, level), Estimator(view, level, "chosen")
        outcome, caveat = view.cases.outcome, _caveat(view.once().cases)
        judging = [ranking_of(view, level), _rate(chosen, "sensitivity", is_predicted, outcome)]
        judging += [_rate(chosen, "specificity", ~is_predicted, ~outcome)]
        judging += [_rate(chosen, "precision", outcome, is_predicted)]
        if not sample.are_labels:
            found = {row.measure: row for row in linear_calibration(overall)}
            wanted = ("observed_expected", "calibration_slope")
            judging += [found.get(measure) or overall.missing(MEASURES[measure]) for measure in wanted]
            loss = -cases.weight @ view.scores.log_likelihood(outcome) / cases.n
            judging.append(overall.row("log_loss", loss, note="no interval: the groups are not resampled"))
        own = [
            overall.row("events", view.cases.events, note=caveat),
            _rate(overall, "prevalence", outcome, everyone),
            _rate(chosen, "flag_rate", is_predicted, everyone),
            *(noted(row, caveat) for row in judging),
        ]
        yield from (replace(row, class_name=name) for row in own)


def _rate(estimator: Estimator, measure: str, hits: Bools, among: Bools) -> Estimate:
    """Wilson's interval, on as many independent cases as would give the variance that the design has."""
    cases, method = estimator.sample.cases, "Wilson"
    if not (size := float(cases.weight @ among)):
        return estimator.missing(MEASURES[measure])
    share = min(float(cases.weight @ (hits & among)) / size, 1.0)
    if not cases.independent:
        error = cases.standard_error(among * (hits - share)) / size
        cautious = size / cases.n * min(cases.units, cases.effective_rows)
        size = share * (1 - share) / error**2 if error > 1e-12 else cautious
        method = "Wilson, on the design's effective sample size"
    if not np.isfinite(estimator.z):
        return estimator.row(measure, share, note="no interval: too few clusters")
    return estimator.bounded(MEASURES[measure], share, intervals.wilson(share, size, estimator.z), method)


def _caveat(cases: Cases) -> str:
    events, others = counted_events(cases), counted_events(replace(cases, outcome=~cases.outcome))
    return _too_few(events, "cases of this class") or _too_few(others, "cases of the other classes")


def _too_few(count: float, what: str) -> str:
    is_few = round(count) < FEWEST_OF_A_CLASS
    return f"the group is too small to judge: it has fewer than {FEWEST_OF_A_CLASS} {what}" if is_few else ""
