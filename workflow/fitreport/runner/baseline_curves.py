"""The calibration curves that a baseline hands on to the same models in a later run."""

from typing import Any

from fitreport import artifacts
from fitreport.config.schema import Config
from fitreport.errors import InputError
from fitreport.stored.baseline import is_among, load_summary, model_file_of
from fitreport.stored.curves import HandedOn, StoredCurve
from fitreport.stored.manifest import Manifest
from fitreport.stored.model_file import model_file_name

ANOTHER_MODEL = "the baseline's model is not known to be this one"
NO_CURVE = "the baseline stores no calibration curve for it"


def baseline_curves(config: Config, kept: dict[str, bytes]) -> dict[str, HandedOn]:
    """A curve says nothing of another model's scores, so a successor that is held against the baseline gets none."""
    if config.baseline is None or not config.fits_nothing:
        return {}
    summary = load_summary(kept["baseline/summary.json"], "The baseline's summary.json")
    manifest = artifacts.from_json(kept["baseline/manifest.json"], Manifest)
    earlier: dict[str, Any] = manifest.config.get("models", {})
    found = {}
    for position, (name, model) in enumerate(config.as_written()["models"].items(), 1):
        if content := kept.get(f"frozen-{position}.json"):
            same = [each for each in earlier if _is_its_file(content, each, manifest)]
        elif content := kept.get(model_file_name(position - 1)):
            alike = (each for each in earlier if _is_alike(model, earlier[each]))
            same = [each for each in alike if model_file_of(manifest, each) == artifacts.digest(content)]
        else:
            same = [each for each in earlier if _is_same(model, earlier[each], each == name)]
        if not same:
            found[name] = HandedOn(why_none=ANOTHER_MODEL)
        elif curve := summary.curves.get(name if name in same else same[0]):
            found[name] = HandedOn(_checked(curve))
        else:
            found[name] = HandedOn(why_none=NO_CURVE)
    return found


def _is_its_file(content: bytes, model: str, baseline: Manifest) -> bool:
    """The baseline either froze the model, or was itself given the file."""
    from fitreport.stored.frozen import file_name  # Late: it loads NumPy.

    given = f"inputs/frozen-{list(baseline.config['models']).index(model) + 1}.json"
    return is_among(content, [baseline.outputs.get(file_name(model)) or baseline.outputs.get(given, "")])


def _is_alike(now: dict[str, Any], before: dict[str, Any]) -> bool:
    """Whether one model file gives the same scores under both sets of keys."""
    return all(now.get(key) == before.get(key) for key in ("columns", "event_class", "recalibrate"))


def _is_same(now: dict[str, Any], before: dict[str, Any], has_same_name: bool) -> bool:
    """An equation goes by its terms. Scores go by their column, or by the model's name if the baseline had none."""
    if now.get("coefficients"):
        return all(now.get(key) == before.get(key) for key in ("formula", "coefficients", "link", "recalibrate"))
    source = "score" if now.get("score") else "estimator"
    if before.get(source):
        return (
            now.get(source) == before[source] and not before.get("recalibrate") and (has_same_name or source == "score")
        )
    return has_same_name


def _checked(curve: StoredCurve) -> StoredCurve:
    size = max(len(curve.knots), 2)
    lengths = (curve.coefficients, curve.covariance, *curve.covariance, *(m.gradient for m in curve.measures.values()))
    if {len(each) for each in lengths} != {size} or list(curve.knots) != sorted(set(curve.knots)) or curve.spread <= 0:
        raise InputError("A calibration curve in the baseline's summary.json is damaged. Run the baseline again.")
    return curve
