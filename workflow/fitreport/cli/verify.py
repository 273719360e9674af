"""Check a results folder against its manifest, and optionally do its analysis again."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from fitreport.cli.arguments import add_moved_files, moved_files, path_argument
from fitreport.errors import InputError

if TYPE_CHECKING:
    from fitreport.stored.manifest import Manifest

MOST_SHOWN = 40
CAVEAT = (
    "Hashes catch accidents and edits, but not someone who also rewrites the manifest.\n"
    "Record the digest elsewhere, and give it later as --digest."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=path_argument, metavar="DIR")
    parser.add_argument("--digest", metavar="SHA256", help="the digest that was recorded when the report was made")
    parser.add_argument("--recompute", action="store_true", help="run the analysis again elsewhere, and compare")
    add_moved_files(parser)


def main(args: argparse.Namespace) -> int:
    from fitreport import artifacts
    from fitreport.data import folders
    from fitreport.runner import verify
    from fitreport.stored.baseline import read_manifest

    recorded = None if args.digest is None else args.digest.strip().lower()
    if recorded == "":
        raise InputError("--digest is empty. Give the digest that the run printed, or leave the flag out.")
    manifest = read_manifest(args.folder)
    digest = artifacts.sha256(args.folder / "manifest.json")
    faults = [*verify.altered_files(args.folder, manifest), *verify.altered_snapshot(args.folder, manifest)]
    vouched = verify.vouched_for(args.folder, manifest) if recorded and recorded == manifest.exported_from else None
    if recorded not in (None, digest) and vouched is None:
        faults.append("altered: manifest.json does not have the digest that was given")
    given = {role: path for role, path in moved_files(args).items() if role in manifest.inputs}
    wrong = [path for role, path in given.items() if folders.sha256(path) != manifest.inputs[role].sha256]
    faults += [f"altered: {path} is not the file that this run read" for path in wrong]
    print(*faults or [f"All {len(manifest.outputs)} files match the manifest."], sep="\n")
    if not faults and "data" not in given and verify.lacks_snapshot(args.folder, manifest):
        print("The snapshot of the data in work/ is absent or is another user's, so it was not checked.")
    _show([f"added: {name} is not in the manifest" for name in verify.added_files(args.folder, manifest)])
    if vouched is not None:
        others = [name for name in manifest.outputs if name not in (*vouched, verify.SOURCE_MANIFEST)]
        print(
            f"This is an export, and the digest given is that of the run it names. That vouches for {len(vouched)} "
            f"of its files. Only the export's own digest vouches for the rest: {', '.join(others)}."
        )
    if args.recompute and not wrong:
        faults += _recompute(args.folder, manifest, given)
    print(f"Digest: {digest}", CAVEAT, sep="\n")
    return 3 if faults else 0


def _recompute(folder: Path, manifest: Manifest, given: dict[str, Path]) -> list[str]:
    from fitreport.runner import fingerprints, verify

    with verify.recomputed(folder, manifest, given) as again:
        differences, additions = verify.compare(folder, manifest, again)
    _show(differences)
    tolerance = f"{verify.RELATIVE_TOLERANCE:g} of their size and {verify.ABSOLUTE_TOLERANCE:g}"
    print(f"Figures that differ on recomputing, by more than {tolerance}: {len(differences):,}.")
    if additions:
        print(f"Rows and tables that this release adds, and so were not compared: {len(additions):,}.")
    for name, version in fingerprints.versions().items():
        if manifest.versions.get(name, version) != version:
            print(f"The report was made with {name} {manifest.versions[name]}, and recomputed with {version}.")
    if differences and not verify.is_of_this_release(manifest):
        source = f"revision {manifest.source_revision}" if manifest.source_revision else "the release"
        print(
            "Another release of fitreport made this folder, so a difference may be a correction and not an alteration: "
            f"the upgrade steps list them. To tell which, recompute with {source} that made it."
        )
    return differences


def _show(lines: list[str]) -> None:
    for line in lines[:MOST_SHOWN]:
        print(line)
    if len(lines) > MOST_SHOWN:
        print(f"and {len(lines) - MOST_SHOWN:,} more")
