"""The thresholds that a baseline hands on to the same models in a later run."""

from typing import Any

from fitreport import artifacts
from fitreport.config.schema import Config
from fitreport.settings import EarlierThreshold
from fitreport.stored.baseline import load_summary
from fitreport.stored.manifest import Manifest

SCALE = {"direction": "higher", "recalibrate": None}
SOURCES = ("score", "formula", "frozen", "file", "estimator")


def baseline_thresholds(config: Config, kept: dict[str, bytes]) -> dict[str, EarlierThreshold]:
    """A model is the same if it has the same name, or else the same score or formula, and its scale is the same."""
    if config.baseline is None:
        return {}
    summary = load_summary(kept["baseline/summary.json"], "The baseline's summary.json")
    earlier: dict[str, Any] = artifacts.from_json(kept["baseline/manifest.json"], Manifest).config.get("models", {})
    found = {}
    for name, model in config.as_written()["models"].items():
        same_scale = [other for other, each in earlier.items() if _agree(each, model, SCALE)]
        same = (
            [name]
            if name in same_scale
            else [each for each in same_scale if _agree(earlier[each], model, dict.fromkeys(SOURCES))]
        )
        rows = (summary.models.get(same[0]) or summary.expected.get(same[0], ())) if len(same) == 1 else ()
        figures = {row.measure: row.estimate for row in rows if not row.group}
        if (threshold := figures.get("threshold")) is not None:
            found[name] = EarlierThreshold(threshold, is_probability=figures.get("brier") is not None)
    return found


def _agree(first: dict[str, Any], second: dict[str, Any], defaults: dict[str, Any]) -> bool:
    return all(first.get(key, default) == second.get(key, default) for key, default in defaults.items())
