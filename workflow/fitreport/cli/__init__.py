"""The `fitreport` command. Each subcommand imports what it needs only when it runs."""

import argparse
import errno
import os
import signal
import sys
from collections.abc import Sequence

from fitreport.cli import counts, export, init, portfolio, predict, run, sign, size, verify
from fitreport.errors import InputError, WorkflowError, without_numerical_warnings

UNUSABLE_PATH = {
    errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOENT, errno.EEXIST,
    errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.ENAMETOOLONG,
}  # fmt: skip
"""Faults of a path that was given, unlike those of the machine, such as a full disk."""


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        try:
            return _run(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:
        return _end_quietly()


def _run(words: list[str]) -> int:
    end = words.index("--") if "--" in words else len(words)
    args = parser().parse_args(words[:end], argparse.Namespace(snakemake_args=words[end + 1 :]))
    # A scheduler ends a job with SIGTERM. Treated as Ctrl-C, it stops Snakemake and the stages too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # So does a terminal that closes, unless under nohup.
    if signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        with without_numerical_warnings():
            return args.command(args)
    except BrokenPipeError:
        raise
    except InputError as error:
        return _fail(error, 2)
    except WorkflowError as error:
        return _fail(error, 1)
    except OSError as error:
        if error.errno in UNUSABLE_PATH and error.filename:
            remedy = "Name another path, or check this one, its folder and their permissions."
            return _fail(f"Cannot use {error.filename}: {error.strerror}. {remedy}", 2)
        return _fail(
            f"{error.strerror or error}: {error.filename or 'while writing'}. Put that right and run again.", 1
        )
    except KeyboardInterrupt:
        return _fail("interrupted. Run the same command to go on from here.", 130)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="fitreport", description="How good is this yes/no model, and at which threshold should we use it?"
    )
    top.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for module in (run, init, predict, portfolio, counts, size, sign, verify, export):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(command=module.main)
        module.add_arguments(command)
    return top


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"fitreport {version('fitreport')}")
        parser.exit()


def _end_quietly() -> int:
    """The reader has gone, as `head` does. The status is a shell's for that, and never passes for a verdict."""
    # Python would otherwise complain as it flushes them on exit.
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return 128 + signal.SIGPIPE


def _fail(message: object, status: int) -> int:
    print(f"fitreport: {message}", file=sys.stderr)
    return status
