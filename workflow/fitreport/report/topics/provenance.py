"""The manifest: all that is needed to run the analysis again and to check its files."""

from collections.abc import Iterator
from graphlib import TopologicalSorter

from fitreport import words
from fitreport.config.loading import dump
from fitreport.numbers import count, counted
from fitreport.report.blocks import Block, Detail, Heading, Listing, Paragraph, section
from fitreport.stored.manifest import Manifest

VERIFYING = (
    "The command “fitreport verify”, given the results folder, names each file that no longer matches its hash; with "
    "“--recompute” it also runs the analysis again and compares the figures. Hashes catch accidents and edits, but not "
    "someone who also rewrites the manifest: for that, “fitreport sign” signs the results folder with an SSH key, and "
    "“fitreport verify --signers” checks who signed it."
)
MOST_INPUTS = 6


@section("provenance", "Provenance", appendix=True)
def build(manifest: Manifest) -> Iterator[Block]:
    rows = manifest.rows
    dropped = "".join(f" Dropped ({reason}): {count(number)}." for reason, number in rows.dropped.items())
    yield Paragraph(
        f"Made on {manifest.date} with seed {manifest.seed}, from {counted(rows.read, 'row')} read and "
        f"{count(rows.used)} used.{dropped} manifest.json (format {manifest.format}) has the configuration and the "
        "hash of every file. The full tables are in the HTML report, and at full precision in the CSV files. The PDF "
        "has the configuration, the manifest and the main CSV files attached."
    )
    yield Paragraph(VERIFYING, "Checking this report.")
    if manifest.exported_from:
        yield Paragraph("This copy was made for sharing, from the results folder with this digest:", "Export.")
        yield Listing(manifest.exported_from)
    for name, reason in (manifest.left_out or {}).items():
        yield Paragraph(f"This copy leaves out {name}, as {reason}.")
    yield Paragraph(", ".join(f"{name} {version}" for name, version in manifest.versions.items()) + ".", "Software.")
    source = {
        "Platform": manifest.platform,
        "Source revision": manifest.source_revision,
        "Source SHA-256": manifest.source_sha256,
    }
    yield Listing("\n".join(f"{name:<17}{value or 'not known'}" for name, value in source.items()))
    inputs: tuple[Block, ...] = (
        Heading("SHA-256 of the inputs"),
        Listing("\n".join(f"{file.sha256}  {file.name} ({role})" for role, file in manifest.inputs.items())),
    )
    yield from inputs if len(manifest.inputs) <= MOST_INPUTS else map(Detail, inputs)
    yield from map(Detail, _rest(manifest))


def _rest(manifest: Manifest) -> Iterator[Block]:
    if manifest.workflow:
        yield Heading("Workflow")
        yield Paragraph("The rules of this run, as Snakemake knew them. Each follows those whose outputs it reads.")
        yield Listing("\n".join(_rules(manifest.workflow)))
    yield Heading("Configuration, with defaults filled in")
    yield Listing(dump(manifest.config, default_flow_style=None, width=100).rstrip())
    yield Heading("SHA-256 of the outputs")
    yield Listing("\n".join(f"{digest}  {path}" for path, digest in manifest.outputs.items()))


def _rules(workflow: dict[str, list[str]]) -> Iterator[str]:
    """Describes each rule and those it follows, in running order."""
    follows = {rule: sorted(workflow[rule]) for rule in sorted(workflow)}
    for rule in TopologicalSorter(follows).static_order():
        yield f"{rule} follows {words.listed(follows[rule])}" if follows.get(rule) else f"{rule} needs no other rule"
