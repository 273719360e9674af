"""Write a commented config for a data file, or a complete example."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from fitreport.cli.arguments import with_flags
from fitreport.errors import InputError
from fitreport.paths import expanded

if TYPE_CHECKING:
    from fitreport.stored.model_file import Layout

_READING = {
    "sheet": "the sheet of a workbook, where several have the same columns",
    "encoding": "the text encoding, where it is not UTF-8",
}
_SWITCHES = {
    "row_names": "each row starts with a name that has no place in the header, as from R's write.table",
    "multiline": "a quoted cell may run over several lines; if not, a quote left open is a plain character",
    "pad_short_rows": "fill a row that has too few cells with empty ones at its end",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from fitreport.examples import NAMES

    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("data", nargs="?", type=Path, metavar="DATA", help="the file to propose a config for")
    source.add_argument("--example", choices=NAMES, help="write this example's config and data")
    parser.add_argument(
        "--model", type=Path, metavar="FILE", help="judge this model, saved by XGBoost or LightGBM or as ONNX"
    )
    for key, meaning in _READING.items():
        parser.add_argument(f"--{key}", help=meaning)
    for key, meaning in _SWITCHES.items():
        parser.add_argument(f"--{key.replace('_', '-')}", action=argparse.BooleanOptionalAction, help=meaning)
    parser.add_argument("--out", type=Path, default=Path("config.yaml"), metavar="FILE", help="default: config.yaml")


def main(args: argparse.Namespace) -> int:
    from fitreport import artifacts

    notes: list[str] = []
    if args.example and args.model:
        raise InputError("--model needs the data that it is to be judged on. Give that file in place of --example.")
    if args.example:
        from fitreport.examples import files_of

        files = files_of(args.example, args.out)
    else:
        from fitreport.data.starter import starter_config

        keys = {key: value for key in _READING | _SWITCHES if (value := getattr(args, key)) not in (None, "")}
        model = args.model and (expanded(args.model), _layout(expanded(args.model)))
        try:
            config = starter_config(expanded(args.data), args.out.absolute().parent, notes.append, model, **keys)
        except InputError as error:
            raise InputError(with_flags(str(error), _READING, _SWITCHES)) from None
        files = {args.out: config.encode()}
    for path, content in files.items():
        if path.is_dir() or (path.exists() and path.read_bytes() != content):
            raise InputError(
                f"{path} exists already. Move it, or name another config with --out, such as new/config.yaml."
            )
    for path, content in files.items():
        artifacts.write(path, content)
    for note in notes:
        print(note, file=sys.stderr)
    print(f"Wrote {args.out}. Read it, then: fitreport run {shlex.quote(str(args.out))}", file=sys.stderr)
    return 0


def _layout(path: Path) -> "Layout":
    from fitreport.models.files.loading import layout_of
    from fitreport.stored.reading import read_stored

    return layout_of(read_stored(path, "the model file"), path.name)
