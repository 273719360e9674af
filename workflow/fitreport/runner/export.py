"""A copy of a results folder that holds no rows of data.

The folder is only read, and needs no lock: nothing is taken from it that does not have the hash in its manifest.
"""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from fitreport import artifacts
from fitreport.config.schema import Report
from fitreport.errors import InputError, prefixed
from fitreport.report.custom.files import COPIES
from fitreport.report.renderers import csv_tables
from fitreport.runner import fingerprints, verify
from fitreport.runner.plan import encoded
from fitreport.sharing.export import Export, safe_config
from fitreport.sharing.frozen import MADE_ELSEWHERE
from fitreport.stages import declarations as declared
from fitreport.stages import publish
from fitreport.stages.graph import STAGES
from fitreport.stages.job import Job, run_stages
from fitreport.stages.records import Artifact, Provenance, Shape
from fitreport.stages.store import WORK, Memory
from fitreport.stored.baseline import read_manifest
from fitreport.stored.manifest import Manifest
from fitreport.stored.model_file import MODEL_FILE


def export(source: Path, target: Path, moved: dict[str, Path]) -> dict[str, str]:
    """Render the report again from what may be passed on. Return the files that were left out, each with why."""
    manifest = read_manifest(source)
    if os.path.lexists(target) and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists and is not an empty folder. Name a new one, so that nothing else is shared.")
    files = _published(source, manifest)
    safe, provenance = _safe(source, manifest, moved)
    tables, config = csv_tables.files(safe.findings), safe_config(manifest.config, safe.aliases)
    texts = tables | safe.records
    left_out = (manifest.left_out or {}) | safe.left_out
    left_out |= {name: MADE_ELSEWHERE for name in manifest.outputs if name.endswith(MODEL_FILE)}
    if config == manifest.config:
        texts[verify.SOURCE_MANIFEST] = files[publish.MANIFEST].decode()
    else:
        left_out[verify.SOURCE_MANIFEST] = "its config holds the literals of a query or the name of a rare level"
    config = config | {"bin_rows": True}
    provenance = replace(provenance, exported_from=artifacts.digest(files[publish.MANIFEST]), left_out=left_out)
    asked = Report.model_validate(manifest.config.get("report", {})).documents
    rendering = ("figures", "html", *(name for name in ("pdf", "docx") if f"report.{name}" in asked))
    shape = Shape(len(manifest.config["models"]), 0, rendering)
    records: dict[Artifact[Any], Any] = {
        declared.SHAPE: shape,
        declared.EXPORT: safe,
        declared.SHOWN: safe.findings,
        declared.ATTACHMENTS: tables,
        declared.FILES: texts,
        declared.BINNED_FILES: {},
        declared.PROVENANCE: provenance,
        declared.GRAPH: manifest.workflow,
        declared.CONFIG: config,
        declared.FIGURES_CONFIG: config,
        declared.REPORT_FILES: {
            role: files[file.name] for role, file in manifest.inputs.items() if file.name.startswith(COPIES)
        },
    }
    plan = encoded(records)
    for model in shape.parts("model"):
        plan |= encoded({declared.MODEL_FILE: None}, model=model)
    store = Memory(plan)
    run_stages(store, shape.stages)
    results = publish.results(Job(STAGES["publish"], store, shape))
    publish.refuse_to_replace(target, results)
    for name, content in results.items():
        artifacts.write(target / name, content)
    return left_out


def _published(source: Path, manifest: Manifest) -> dict[str, bytes]:
    if faults := list(verify.altered_files(source, manifest)):
        raise InputError(f"{source} does not match its manifest ({faults[0]}). Run its analysis again first.")
    files = {name: (source / name).read_bytes() for name in (*manifest.outputs, publish.MANIFEST)}
    if read_manifest(source) != manifest:
        raise InputError(f"A run has just replaced the results in {source}. Export them again.")
    return files


def _safe(source: Path, manifest: Manifest, moved: dict[str, Path]) -> tuple[Export, Provenance]:
    """Reads what the run left for an export. Failing that, works it out again and checks it against the tables."""
    with suppress(OSError, msgspec.DecodeError):
        content = (source / WORK / declared.EXPORT.path).read_bytes()
        if artifacts.digest(content) == manifest.findings_sha256 and verify.is_of_this_release(manifest):
            return declared.EXPORT.decode(content), Provenance.of(manifest)
    lead = f"{source} lacks the artifact that this release draws a report from, so its analysis must be done again. "
    with prefixed(lead), verify.recomputed(source, manifest, moved) as again:
        if differences := verify.compare(source, manifest, again)[0]:
            raise InputError(
                f"That gives other figures ({differences[0].removeprefix('differs: ')}). Export it with the release "
                "that made it, or run its config into a new folder and export that."
            )
        return again.read(declared.EXPORT), fingerprints.current(manifest.inputs)[0]
