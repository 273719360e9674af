"""What a config states that some measures rest on. Two runs' figures are comparable only where that agrees."""

from typing import Any

CELLS = ("false_positive", "false_negative", "true_positive", "true_negative")
KINDS = {
    "deployment": ("`prevalence`", "the measures at the prevalence in use"),
    "costs": ("`costs`", "costs"),
    "f_beta": ("`beta`", "F-beta"),
}
"""By a measure's `needs` or name: the config's key, and the figures in words."""


def stated_in(config: dict[str, Any]) -> dict[str, str]:
    """`config` is as a manifest has it. The keys are those of KINDS."""
    costs, found = config.get("costs") or {}, {"f_beta": _text(config.get("beta", 1))}
    prices = [f"{cell} {_text(costs[cell])}" for cell in CELLS if costs.get(cell)]
    for actual, row in sorted((costs.get("matrix") or {}).items()):
        prices += [f"{actual} as {predicted} {_text(cost)}" for predicted, cost in sorted(row.items()) if cost]
    if prevalence := config.get("prevalence") or costs.get("prevalence"):
        found["deployment"] = _text(prevalence)
    if prices:
        found["costs"] = ", ".join(prices) + (f" at a prevalence of {_text(prevalence)}" if prevalence else "")
    return found


def restated(before: dict[str, str], now: dict[str, str]) -> dict[str, str]:
    """For each kind that both runs state, and differently: why its figures have no change."""
    return {
        kind: f"No change is given for {figures}, as the baseline has {key} {before[kind]} and this run {now[kind]}. "
        "State the same in both."
        for kind, (key, figures) in KINDS.items()
        if kind in before and kind in now and before[kind] != now[kind]
    }


def _text(value: float | str) -> str:
    return f"'{value}'" if isinstance(value, str) else f"{value:.12g}"
