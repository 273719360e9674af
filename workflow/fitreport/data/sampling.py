"""Gives the rows their weights, clusters and costs."""

from collections.abc import Iterator

import numpy as np

from fitreport.data.holdout import Split
from fitreport.data.plan import Roles
from fitreport.data.request import Request
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases

FEW_CLUSTERS = 30


def cases_of(split: Split, request: Request, roles: Roles) -> Cases:
    sheet, weighting, costs = split.sheet, request.data.weighting, request.costs
    weight = np.ones(len(sheet.row)) if roles.weight is None else sheet.amounts[roles.weight].copy()
    if weighting == "sampling":
        # Part by part, so that the held-out rows have no say in the weights of the training rows.
        for rows in (~split.held_out, split.held_out):
            if rows.any():
                weight[rows] /= weight[rows].mean()

    def cost(*cells: str) -> Floats | None:
        """Gives an event the first cell's cost and any other row the second's, so the unused one may be missing."""
        if costs is None:
            return None
        of_event, of_other = (sheet.amounts.get(getattr(roles, cell), costs[cell]) for cell in cells)
        return np.where(sheet.outcome.event, of_event, of_other)

    return Cases(
        outcome=sheet.outcome.event,
        weight=weight,
        row=sheet.row,
        weighting=weighting,
        cluster=None if roles.cluster is None else sheet.labels[roles.cluster].codes.astype(np.int64),
        cost_if_wrong=cost("false_negative", "false_positive"),
        cost_if_right=cost("true_positive", "true_negative"),
    )


def cluster_alerts(split: Split, name: str | None) -> Iterator[Alert]:
    """Refuses a part with a single cluster, which has no variance to estimate."""
    if name is None:
        return
    column = split.sheet.labels[name]
    training, held_out = (
        np.bincount(column.codes[rows], minlength=len(column.categories)) > 0
        for rows in (~split.held_out, split.held_out)
    )
    parts = {"training rows": training, "held-out rows": held_out} if split.rule else {"rows used": training}
    for part, present in parts.items():
        count = np.count_nonzero(present)
        if count < 2:
            remedy = "Check `data.cluster`" + (", or change `data.holdout`." if split.rule else ".")
            raise InputError(f"the {part} all lie in one cluster of '{name}', and at least 2 are needed. {remedy}")
        if count < FEW_CLUSTERS:
            yield Alert(
                "caution",
                f"The {part} lie in only {count} clusters of {name}. "
                f"With fewer than {FEW_CLUSTERS}, intervals tend to be too narrow.",
            )
