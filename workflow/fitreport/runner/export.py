"""A copy of a results folder that holds no rows of data.

The folder is only read, and needs no lock: nothing is taken from it that does not have the hash in its manifest.
"""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from fitreport import artifacts
from fitreport.errors import InputError, prefixed
from fitreport.monitoring.monitor import Findings
from fitreport.report.custom.files import COPIES
from fitreport.report.sharing import shareable
from fitreport.runner import fingerprints, verify
from fitreport.runner.cleanup import scratch_folder
from fitreport.stages import figures as stages_figures
from fitreport.stages import html, pdf, publish
from fitreport.stages.folder import FINDINGS, HALVES, PLAN_DIGEST, Folder, Provenance
from fitreport.stored.baseline import read_manifest
from fitreport.stored.manifest import Manifest

RENDERED = ("report.", "figures/", COPIES)


def export(source: Path, target: Path, moved: dict[str, Path]) -> None:
    """The report is rendered again as `bin_rows` would have had it."""
    manifest = read_manifest(source)
    if os.path.lexists(target) and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists and is not an empty folder. Name a new one, so that nothing else is shared.")
    files = _published(source, manifest)
    findings, provenance = _findings(source, manifest, moved)
    texts = {name: content.decode() for name, content in files.items() if not name.startswith(RENDERED)}
    texts[verify.SOURCE_MANIFEST] = texts.pop(publish.MANIFEST)
    findings, texts = shareable(findings, texts)
    config = manifest.config | {"bin_rows": True}
    records = {
        FINDINGS: findings,
        "tables/files.msgpack": texts,
        "plan/provenance.json": replace(provenance, exported_from=artifacts.digest(files[publish.MANIFEST])),
        "plan/graph.json": manifest.workflow,
        "plan/config.json": config,
        "plan/figures.json": config,
        "plan/history.json": None,
        "plan/report-files.json": {
            role: files[file.name] for role, file in manifest.inputs.items() if file.name.startswith(COPIES)
        },
    }
    with scratch_folder() as root:
        scratch = Folder(root)
        artifacts.write(root / PLAN_DIGEST, "")
        for name, record in records.items():
            artifacts.save(root / name, record)
        for half in HALVES:
            scratch.run(stages_figures.run, half)
        for stage in (html, pdf, publish):
            scratch.run(stage.run, 0)
        names = scratch.load(publish.RECEIPT, dict[str, str])
        publish.refuse_to_replace(target, names)
        for name in names:
            artifacts.write(target / name, scratch.read(name))


def _published(source: Path, manifest: Manifest) -> dict[str, bytes]:
    if faults := list(verify.altered_files(source, manifest)):
        raise InputError(f"{source} does not match its manifest ({faults[0]}). Run its analysis again first.")
    files = {name: (source / name).read_bytes() for name in (*manifest.outputs, publish.MANIFEST)}
    if read_manifest(source) != manifest:
        raise InputError(f"A run has just replaced the results in {source}. Export them again.")
    return files


def _findings(source: Path, manifest: Manifest, moved: dict[str, Path]) -> tuple[Findings, Provenance]:
    """As the run left them or, failing that, worked out again and held against the published tables."""
    with suppress(OSError, msgspec.DecodeError):
        content = (source / FINDINGS).read_bytes()
        if artifacts.digest(content) == manifest.findings_sha256 and verify.is_of_this_release(manifest):
            return artifacts.from_msgpack(content, Findings), Provenance.of(manifest)
    lead = f"{source} lacks the artifact that this release draws a report from, so its analysis must be done again. "
    with prefixed(lead), verify.recomputed(source, manifest, moved) as again:
        if differences := verify.compare(source, manifest, again)[0]:
            raise InputError(
                f"That gives other figures ({differences[0].removeprefix('differs: ')}). Export it with the release "
                "that made it, or run its config into a new folder and export that."
            )
        return again.load(FINDINGS, Findings), fingerprints.current(manifest.inputs)
