"""Where the workflow's own files are: inside the package when installed, above it in a checkout."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent.parent
SNAKEFILE = ROOT / "workflow/Snakefile"
"""What another workflow imports as a module."""
TEMPLATES = ROOT / "templates"
CONFIGS = ROOT / "config"


def methods() -> list[str]:
    """The values of a formula's `method`. Each has a module, and none is loaded here."""
    return [module.name for module in iter_modules(import_module("fitreport.models.methods").__path__)]
