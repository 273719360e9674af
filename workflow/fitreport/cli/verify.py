"""Check a results folder against its manifest and signatures, and optionally do its analysis again."""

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
    "Sign the folder and check it with --signers, or record the digest elsewhere and give it later as --digest."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=path_argument, metavar="DIR")
    parser.add_argument("--digest", metavar="SHA256", help="the digest that was recorded when the report was made")
    parser.add_argument(
        "--signers", type=path_argument, metavar="FILE", help="ask for a good signature by one of these allowed signers"
    )
    parser.add_argument("--recompute", action="store_true", help="run the analysis again elsewhere, and compare")
    add_moved_files(parser)


def main(args: argparse.Namespace) -> int:
    from fitreport import artifacts
    from fitreport.data import folders
    from fitreport.runner import verify
    from fitreport.stored.baseline import read_manifest_and_bytes
    from fitreport.stored.reading import read_stored

    recorded = None if args.digest is None else args.digest.strip().lower()
    if recorded == "":
        raise InputError("--digest is empty. Give the digest that the run printed, or leave the flag out.")
    allowed = None if args.signers is None else read_stored(args.signers, "the allowed signers")
    manifest, content = read_manifest_and_bytes(args.folder)
    digest = artifacts.digest(content)
    faults = [*verify.altered_files(args.folder, manifest), *verify.altered_snapshot(args.folder, manifest)]
    if allowed is not None:
        faults += verify.unlisted_results(args.folder, manifest)
    vouched = verify.vouched_for(args.folder, manifest) if recorded and recorded == manifest.exported_from else None
    if recorded not in (None, digest) and vouched is None:
        faults.append("altered: manifest.json does not have the digest that was given")
    given = {role: path for role, path in moved_files(args).items() if role in manifest.inputs}
    wrong = [path for role, path in given.items() if folders.sha256(path) != manifest.inputs[role].sha256]
    faults += [f"altered: {path} is not the file that this run read" for path in wrong]
    _show(faults or [f"All {len(manifest.outputs)} files match the manifest."], most=None)
    if not faults and "data" not in given and verify.lacks_snapshot(args.folder, manifest):
        print("The snapshot of the data in work/ is absent or is another user's, so it was not checked.")
    _show([f"added: {name} is not in the manifest" for name in verify.added_files(args.folder, manifest)])
    if vouched is not None:
        others = [name for name in manifest.outputs if name not in (*vouched, verify.SOURCE_MANIFEST)]
        print(
            f"This is an export, and the digest given is that of the run it names. That vouches for {len(vouched)} "
            f"of its files. Only the export's own digest vouches for the rest: {', '.join(others)}."
        )
    _note_signatures(args.folder, content, are_checked=allowed is not None)
    if allowed is not None:
        faults += _check_signatures(args.folder, content, allowed, args.signers, is_whole=not faults)
    if args.recompute and not wrong:
        faults += _recompute(args.folder, manifest, given)
    print(f"Digest: {digest}")
    if allowed is None:
        print(CAVEAT)
    return 3 if faults else 0


def _note_signatures(folder: Path, manifest: bytes, are_checked: bool) -> None:
    from fitreport.numbers import counted
    from fitreport.stored import signatures

    lines = []
    for place in signatures.places_in(folder):
        held = f"{counted(len(signatures.held_in(place)), 'signature')} in {place.relative_to(folder)}"
        if place != signatures.place_for(folder, manifest):
            kept = "which is kept there" if signatures.has_its_manifest(place) else "whose copy is missing or altered"
            lines.append(f"no longer valid: {held}, of another manifest, {kept}")
        elif not are_checked:
            print(f"unchecked: {held}. Give --signers to check who signed.")
    _show(lines)


def _check_signatures(folder: Path, manifest: bytes, allowed: bytes, source: Path, is_whole: bool) -> list[str]:
    from fitreport.runner import signing

    found, refused = signing.check(folder, manifest, allowed), []
    for each in found:
        name = each.path.relative_to(folder)
        if each.signers:
            state = "signed" if is_whole else "signed, but not as it now is"
            _show([f"{state}: by {', '.join(each.signers)}, with the key {each.key}"])
        elif each.key is None:
            refused.append(f"not accepted: {name} is damaged, or is no signature of this manifest")
        else:
            why = f" ({'; '.join(each.objections)})" if each.objections else ""
            refused.append(f"not accepted: {name} is by the key {each.key}, which {source} does not allow{why}")
    why = f"has no good signature by anyone in {source}" if found else "has no signature"
    faults = [] if any(each.signers for each in found) else [f"unsigned: this manifest {why}"]
    _show(refused)
    _show(faults)
    return faults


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


def _show(lines: list[str], most: int | None = MOST_SHOWN) -> None:
    for line in lines[:most]:
        # A file's name must not be able to start a line of its own, such as one that says who signed.
        print("".join(each if each.isprintable() else ascii(each)[1:-1] for each in line))
    if most is not None and len(lines) > most:
        print(f"and {len(lines) - most:,} more")
