"""Kinds of argument that the commands share."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from fitreport.errors import InputError
from fitreport.paths import as_path

ROLES = ("data", "holdout", "catalog")


def path_argument(text: str) -> Path:
    try:
        return as_path(text)
    except InputError:
        raise argparse.ArgumentTypeError("give the name of a file or folder") from None


def add_moved_files(parser: argparse.ArgumentParser) -> None:
    for role in ROLES:
        parser.add_argument(f"--{role}", type=path_argument, metavar="FILE", help=f"the {role} file, if it has moved")


def moved_files(args: argparse.Namespace) -> dict[str, Path]:
    return {role: path for role in ROLES if (path := getattr(args, role))}


def with_flags(message: str, options: Iterable[str], switches: Iterable[str]) -> str:
    """A refusal that names keys under `data`, for a command that takes these as flags and has no config."""
    for key in switches:
        flag = key.replace("_", "-")
        message = message.replace(f"set `data.{key}: true`", f"add --{flag}")
        message = message.replace(f"set `data.{key}: false`", f"add --no-{flag}")
    for key in options:
        message = message.replace(f"`data.{key}`", f"--{key.replace('_', '-')}")
    return message
