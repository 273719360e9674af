"""Sign the manifest of a results folder or an export with an SSH key."""

import argparse
import sys

from fitreport.cli.arguments import path_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=path_argument, metavar="DIR")
    parser.add_argument(
        "--key",
        type=path_argument,
        required=True,
        metavar="FILE",
        help="a private SSH key, or the public half of one that ssh-agent holds",
    )


def main(args: argparse.Namespace) -> int:
    from fitreport import artifacts, words
    from fitreport.runner import signing, verify
    from fitreport.stored.manifest import Manifest

    signature, manifest = signing.sign(args.folder, args.key)
    lines = [f"Signed with the key {signature.key}: {signature.path}", f"Digest: {artifacts.digest(manifest)}"]
    if added := verify.added_files(args.folder, artifacts.from_json(manifest, Manifest)):
        lines.append(f"Not in the manifest, and so not signed: {words.listed(added)}.")
    print(*lines, sep="\n", file=sys.stderr)
    return 0
