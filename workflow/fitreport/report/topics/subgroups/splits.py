"""The subgroups and periods arranged by column, as their tables and forest plots read them."""

from dataclasses import dataclass, replace
from math import ceil

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.groups import Group
from fitreport.report import privacy
from fitreport.report.view import ModelView, View

MOST_GROUPS = 36
MOST_MODELS = 3
PANEL_ROWS = (16, 12, 10)
"""How many groups a panel holds, with one, two and three models."""
PLOTTED = (("auc", ""), ("sensitivity", CHOSEN), ("specificity", CHOSEN))
RATIO, WIDEST_RATIO = "observed_expected", 4


@dataclass(frozen=True)
class Split:
    """One column's groups."""

    key: str
    column: str
    is_time: bool
    groups: tuple[Group, ...]
    left_out: int


def splits(view: View) -> list[Split]:
    """A group is shown by its held-out rows where it has any."""
    columns: dict[tuple[str, bool], dict[str, Group]] = {}
    for group in view.findings.groups:
        known = columns.setdefault((group.column, group.is_time), {})
        if group.held_out or group.name not in known:
            known[group.name] = group
    found = []
    for number, ((column, is_time), known) in enumerate(columns.items(), 1):
        groups = [group for group in known.values() if not privacy.hides(view, group.cases)]
        if not groups:
            continue
        if is_time:
            # Periods are labelled year first, so their order as text is their order in time.
            kept = sorted(groups, key=lambda group: group.label)[-MOST_GROUPS:]
        else:
            largest = set(sorted(groups, key=lambda group: -group.cases)[:MOST_GROUPS])
            kept = [group for group in groups if group in largest]
        found.append(Split(f"groups-{number}", column, is_time, tuple(kept), len(groups) - len(kept)))
    # Short plots first: they fill the space that a tall one would leave at the foot of a page.
    return sorted(found, key=lambda split: len(split.groups))


def parts(view: View, split: Split) -> list[Split]:
    """A tall plot is cut into even panels, between which a page can end. One group of one model needs no plot."""
    total = len(split.groups)
    if total == 1 and view.single:
        return []
    size = ceil(total / ceil(total / PANEL_ROWS[len(models(view)) - 1]))
    return [
        replace(split, key=f"{split.key}-{number}" if start else split.key, groups=split.groups[start : start + size])
        for number, start in enumerate(range(0, total, size), 1)
    ]


def models(view: View) -> list[ModelView]:
    return view.front_runners(MOST_MODELS)


def plotted(view: View) -> list[tuple[str, str]]:
    return [*PLOTTED, (RATIO, "")] if all(model.summary.is_probability for model in models(view)) else [*PLOTTED]


def is_training(view: View, group: Group) -> bool:
    return view.has_holdout and not group.held_out


def basis_of(view: View, model: ModelView, group: Group) -> Basis:
    basis = Basis.APPARENT if model.is_fitted else Basis.EXTERNAL
    return Basis.HOLDOUT if group.held_out else Basis.CROSS_VALIDATED if view.folds else basis


def estimate(view: View, model: ModelView, group: Group, measure: str, point: str) -> Estimate:
    basis = basis_of(view, model, group)
    return view.group_estimates.get((model.name, basis, group.name, point, measure)) or Estimate(measure=measure)
