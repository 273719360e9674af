"""Complete examples. The configs ship in config/; their data ships beside them or is made when asked for."""

from pathlib import Path

from fitreport.resources import CONFIGS

NAMES = ("coin", "election", "monitoring", "teaching", "clinical", "credit", "fraud", "triage")


def files_of(name: str, config: Path) -> dict[Path, bytes]:
    """The example's config under the given path, and its data beside it."""
    source = CONFIGS / ("config.yaml" if name == "coin" else f"examples/{name}.yaml")
    if name in ("coin", "teaching"):
        data = {"coinflips.csv": (CONFIGS / "coinflips.csv").read_bytes()}
    else:
        from fitreport.examples import data as makers

        data = getattr(makers, name)()
    return {config: source.read_bytes()} | {config.parent / file: content for file, content in data.items()}
