"""What identifies the software: hashes of its source, and the versions of what it stands on."""

import hashlib
import json
import platform
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, version
from pathlib import Path

from fitreport import artifacts
from fitreport.resources import PACKAGE, ROOT, SNAKEFILE, TEMPLATES
from fitreport.stages.records import Provenance
from fitreport.stored.manifest import InputFile

READERS = ("clevercsv", "duckdb", "pyreadstat", "python-calamine", "webencodings", "xopen")
ANALYSIS_LIBRARIES = (
    *("fitreport", "numpy", "scipy", "pandas", "pyarrow", "formulaic", "statsmodels", "numba", "lightgbm"),
    *READERS,
)
EXTRAS = ("xgboost", "xgboost-cpu", "onnxruntime")
"""They score model files, where they are installed."""
REPORT_LIBRARIES = (
    *("matplotlib", "jinja2", "markdown-it-py", "pillow", "tinycss2", "weasyprint", "python-docx"),
    "snakemake",
)


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    found |= {name: version(name) for name in ANALYSIS_LIBRARIES + REPORT_LIBRARIES}
    for name in EXTRAS:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def code_stamps(installed: dict[str, str]) -> dict[str, dict[str, str]]:
    """For the analysis, the report's code and its templates: what must be unchanged for their results to stand."""
    sources = set(PACKAGE.rglob("*.py"))
    report = set((PACKAGE / "report").rglob("*.py"))
    return {
        "analysis": {"source": _digest(sources - report, PACKAGE)}
        | {name: installed[name] for name in (*ANALYSIS_LIBRARIES, *EXTRAS) if name in installed},
        "report": {"source": _digest(report, PACKAGE)} | {name: installed[name] for name in REPORT_LIBRARIES},
        "workflow": {"source": _digest([SNAKEFILE, *ROOT.glob("workflow/rules/*.smk")], ROOT)},
        "templates": {"source": _digest((path for path in TEMPLATES.rglob("*") if path.is_file()), TEMPLATES)},
    }


def current(inputs: dict[str, InputFile]) -> tuple[Provenance, dict[str, dict[str, str]]]:
    """The provenance of a run made now, and the stamps of the code that its hash sums up."""
    stamps = code_stamps(installed := versions())
    sources = artifacts.digest("".join(stamp["source"] for stamp in stamps.values()).encode())
    return Provenance(inputs, installed, f"{platform.system()} {platform.machine()}", _revision(), sources), stamps


def _revision() -> str | None:
    """The git commit, from the checkout or from what pip recorded on installing a git URL."""
    if (ROOT / ".git").exists() and shutil.which("git"):
        found = subprocess.run(["git", "-C", ROOT, "rev-parse", "HEAD"], capture_output=True, text=True, check=False)
        return found.stdout.strip() if found.returncode == 0 else None
    origin = json.loads(distribution("fitreport").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")


def _digest(files: Iterable[Path], root: Path) -> str:
    digest = hashlib.sha256()
    for parts, path in sorted((path.parts[len(root.parts) :], path) for path in files):
        digest.update("/".join(parts).encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
