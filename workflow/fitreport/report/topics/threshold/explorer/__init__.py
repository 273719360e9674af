"""The threshold explorer: how much it holds, and its words."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from fitreport.estimates import FEWEST_SHOWN
from fitreport.evaluation.bases import CHOSEN
from fitreport.report import tables, wording
from fitreport.report.blocks import Explorer
from fitreport.report.topics.threshold.explorer.sheet import DRAWN, packed, sheet_of, targets_of
from fitreport.report.topics.threshold.explorer.stops import COST
from fitreport.report.view import CELLS, ModelView, View
from fitreport.words import capital, joined

BUDGET = 400_000
"""Bytes for the models' figures. With fifty models the rest of the report takes most of its 1.5 MB."""
STEPS = (250, 100, 50, 20, 10, 5)
"""How many of the sweep's thresholds to keep for each model: the first of these that fits the budget."""
ALWAYS = (*DRAWN, "npv", "accuracy", "f1", "mcc", "flag_rate", "deployed_precision", "deployed_flag_rate")
WEIGHTED = {"frequency": "Counts are weighted.", "sampling": "Counts are weighted, on the scale of the sample."}


def build(view: View) -> Explorer:
    (steps, sheets), terms = _sheets(view), view.terms
    words = {name: tables.label(view, name) for name in ("threshold", "fpr", COST, *DRAWN, *CELLS)}
    words |= {
        "event": capital(terms.event),
        "non_event": capital(terms.non_event),
        "false_alarm": terms.false_alarm,
        "prices": _prices(view),
    }
    models = [
        {"name": model.name, "basis": _basis(view, model, steps), "sheet": sheet}
        for model, sheet in zip(view.models, sheets, strict=True)
    ]
    targets = {name: _target(view, name) for name in targets_of(_measures(view, view.lead))}
    lead = view.models.index(view.lead)
    data = {"models": models, "lead": lead, "costs": _costs(view), "words": words, "targets": [*targets.items()]}
    return Explorer(words, data)


def _target(view: View, name: str) -> str:
    if name.endswith("flag_rate"):
        return f"{capital(view.terms.flag)}s per 1,000{'' if name == 'flag_rate' else ' in deployment'}, at most"
    return f"{tables.label(view, name)}, at least"


def _sheets(view: View) -> tuple[int, list[str]]:
    for steps in STEPS[:-1]:
        sheets = list(takewhile(lambda sheet: len(sheet) <= BUDGET / len(view.models), _packed(view, steps)))
        if len(sheets) == len(view.models):
            return steps, sheets
    return STEPS[-1], list(_packed(view, STEPS[-1]))


def _packed(view: View, steps: int) -> Iterator[str]:
    return (packed(sheet_of(view, model, _measures(view, model), steps)) for model in view.models)


def _measures(view: View, model: ModelView) -> list[str]:
    """Lists the measures to show: the cost, even where the config has none, then the profile's and the rest."""
    names = [name for name in (*view.profile.headline, *ALWAYS) if model.find(name, CHOSEN)]
    usable = (name for name in names if name != "net_benefit" or model.summary.is_probability)
    return list(dict.fromkeys([COST, *usable]))


def _basis(view: View, model: ModelView, steps: int) -> dict[str, str]:
    leading, weights = model.findings.leading_basis_at_threshold, view.config.data.weights
    text = joined(
        f"{capital(wording.BASIS_MEANINGS[model.basis])}.",
        f"{wording.sample(view)}.",
        WEIGHTED[weights.kind] if weights else "",
        f"The summary gives {wording.BASIS_NAMES[leading]} figures, which are the ones to rely on."
        if leading != model.basis
        else "",
        f"{wording.picked_elsewhere(view)} A threshold that you pick by these figures is no longer tested by them."
        if view.has_holdout
        else "",
        f"Steps of fewer than {FEWEST_SHOWN} {view.terms.case}s are left out, except between two rules."
        if view.config.bin_rows
        else "",
        f"To keep this file small, it holds at most {steps} of the thresholds in sweep.csv."
        if steps < len(model.main_sweep.thresholds)
        else "",
    )
    return {"lead": f"{capital(wording.BASIS_NAMES[model.basis])} figures.", "text": text}


def _prices(view: View) -> str:
    costs = view.config.costs
    if costs is None:
        return "The configuration states no costs, so both start at 1."
    stated = wording.prices(view)
    return joined(
        f"In the report, {stated[0].lower()}{stated[1:]}",
        "Type both costs to give every row the same ones." if costs.is_by_row else "",
        "" if costs.prices_errors_alone else "Costs that you type price the two errors alone.",
        "Only the cost and the measures “in deployment” use that prevalence." if view.stated_prevalence else "",
    )


def _costs(view: View) -> dict[str, Any]:
    costs = view.config.costs
    # The formatter decides on which side of an amount the currency goes.
    currency, zero = view.numbers.currency, view.numbers.price(0)
    before, after = (currency, "") if zero == f"{currency}0" else ("", zero.removeprefix("0"))
    start: list[float | str | None] | None = [1, 1]
    if costs is not None:
        can_be_typed = costs.prices_errors_alone and not costs.is_by_row
        start = [costs.false_positive, costs.false_negative] if can_be_typed else None
    return {"stated": costs is not None, "start": start, "before": before, "after": after}
