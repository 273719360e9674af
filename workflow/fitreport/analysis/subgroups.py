"""Every measure within each subgroup and period, at the overall threshold."""

from fitreport.analysis.calibration import calibration_of
from fitreport.analysis.calls import point_estimates
from fitreport.analysis.classification import threshold_estimate
from fitreport.analysis.cuts import Cuts
from fitreport.analysis.overall import overall_estimates
from fitreport.analysis.records.estimates import IN_ONE_CLUSTER, Estimate
from fitreport.analysis.records.subgroups import Group
from fitreport.analysis.replicates import Replicates
from fitreport.analysis.rows import Rows
from fitreport.analysis.settings import Policy, Resampling
from fitreport.analysis.uncertainty import noted
from fitreport.analysis.views import View
from fitreport.stats.cases import Cases

FEWEST_OF_A_CLASS = 10


def describe_groups(rows: Rows) -> list[Group]:
    groups = []
    for grouping in rows.groupings:
        for code, label in enumerate(grouping.labels):
            for held_out in (False, True):
                if (members := (grouping.codes == code) & (rows.held_out == held_out)).any():
                    cases, column = rows.cases.take(members), grouping.column
                    name, clusters = f"{column}={label}", 0 if cases.cluster is None else cases.units
                    groups.append(
                        Group(
                            name,
                            column,
                            label,
                            grouping.is_time,
                            held_out,
                            cases.n,
                            cases.events,
                            _caveat(cases),
                            clusters,
                        )
                    )
    return groups


def group_estimates(
    views: list[View], rows: Rows, cuts: Cuts, replicates: Replicates | None, policy: Policy, resampling: Resampling
) -> list[Estimate]:
    estimates, chosen = [], cuts.points[0]
    for part, whole in enumerate(views):
        for name, members in rows.groups(held_out=part == 1).items():
            view = whole.within(name, members)
            tally = None if replicates is None else replicates.fixed[part].groups[name]
            own = [
                *overall_estimates(view, tally, resampling.level),
                *calibration_of(view, resampling).estimates,
                threshold_estimate(view, chosen, None, resampling.level),
                *point_estimates(view, chosen, tally, policy, resampling),
            ]
            caveat = _caveat(view.cases)
            design = IN_ONE_CLUSTER * whole.cases.lie_in_one_cluster(members)
            estimates += [noted(row, design * bool(row.method), caveat) for row in own]
    return estimates


def _caveat(cases: Cases) -> str:
    # A sampling weight adds no evidence, so there the rows are counted.
    size, events = (len(cases), cases.outcome.sum()) if cases.weighting == "sampling" else (cases.n, cases.events)
    fewer, kind = min((round(events), "events"), (round(size - events), "non-events"))
    if not fewer:
        return f"the group holds one class: it has no {kind}"
    if fewer < FEWEST_OF_A_CLASS:
        return f"the group is too small to judge: it has fewer than {FEWEST_OF_A_CLASS} {kind}"
    return ""
