"""Files that appear whole or not at all, with the permissions of those that they replace."""

import errno
import glob
import os
import shutil
import signal
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(*paths: Path) -> Iterator[list[BinaryIO]]:
    """Gives a file to write for each path.

    The files have no name until the block ends well, so a killed process leaves nothing. Of several, the old ones
    all go before any new one comes. A symbolic link stays, and its target is replaced.
    """
    targets = [Path(os.path.realpath(path)) for path in paths]
    with ExitStack() as stack:
        files = []
        for path, target in zip(paths, targets, strict=True):
            with _naming(path):
                check_replaceable(target)
                files.append(stack.enter_context(_unnamed_file(target.parent)))
        yield files
        stack.enter_context(uninterrupted())
        drafts = [target.with_name(f".{target.name[:50]}.{os.getpid()}.part") for target in targets]
        for path, file, draft, target in zip(paths, files, drafts, targets, strict=True):
            with _naming(path):
                _remove_abandoned(draft)
                stack.callback(draft.unlink, missing_ok=True)
                _give_name(file, draft, target)
        for target in targets[1:]:
            target.unlink(missing_ok=True)
        for path, draft, target in zip(paths, drafts, targets, strict=True):
            with _naming(path):
                draft.replace(target)


def check_replaceable(path: Path) -> None:
    """Raises OSError for a folder, a device or a read-only file, over which a rename would go unhindered."""
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(path.stat().st_mode):
            raise OSError(errno.EEXIST, "It is not an ordinary file", str(path))
        if not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, "The file is read-only", str(path))


def copy_permissions(old: Path, new: Path | int) -> None:
    """Copies the mode, group and owner, where `old` exists and as far as this user and the file system allow."""
    try:
        status = old.stat()
    except FileNotFoundError:
        return
    mode = stat.S_IMODE(status.st_mode)
    try:
        os.chown(new, -1, status.st_gid)
    except OSError:
        # What one group was allowed must not pass to another.
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    with suppress(OSError):
        os.chmod(new, mode)  # noqa: PTH101 - it may be a descriptor
        os.chown(new, status.st_uid, -1)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C, SIGTERM and SIGHUP until the block ends."""
    stops, received = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP), []
    try:
        with ExitStack() as stack:
            # Not a signal mask: the libraries' threads would take the signal, and Python would act on it all the same.
            # Only the main thread may set handlers, and only it is interrupted by them.
            with suppress(ValueError):
                for stop in stops:
                    if (handler := signal.getsignal(stop)) is not None:
                        signal.signal(stop, lambda number, _: received.append(number))
                        stack.callback(signal.signal, stop, handler)
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Makes an error name the file that was asked for, and not its draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _unnamed_file(folder: Path) -> BinaryIO:
    """Unlike a TemporaryFile, one made with Linux's O_TMPFILE can be given a name without being copied."""
    folder.mkdir(parents=True, exist_ok=True)
    if flag := getattr(os, "O_TMPFILE", 0):
        with suppress(OSError):
            return os.fdopen(os.open(folder, flag | os.O_RDWR, 0o666), "w+b")
    return tempfile.TemporaryFile(dir=folder)


def _give_name(file: BinaryIO, draft: Path, target: Path) -> None:
    file.flush()
    copy_permissions(target, file.fileno())
    try:
        # Without a descriptor Python calls link(), which does not follow /proc's link. This one is otherwise ignored.
        os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    except OSError:
        with draft.open("xb") as copy:
            copy_permissions(target, copy.fileno())
            file.seek(0)
            shutil.copyfileobj(file, copy)


def _remove_abandoned(draft: Path) -> None:
    """Deletes the same file's drafts from processes that were killed between naming one and moving it."""
    draft.unlink(missing_ok=True)
    for other in draft.parent.glob(f"{glob.escape(draft.name.rsplit('.', 2)[0])}.*.part"):
        with suppress(OSError, ValueError, OverflowError):
            try:
                os.kill(int(other.name.rsplit(".", 2)[1]), 0)
            except ProcessLookupError:
                other.unlink()
