import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fitreport import artifacts, drafts
from fitreport.cli import main


@pytest.fixture(params=["linked", "copied"])
def folder(request, tmp_path, monkeypatch):
    if request.param == "copied":
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)
    return tmp_path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_file_keeps_its_mode_and_a_link_its_target(folder):
    (folder / "real").write_text("old")
    (folder / "real").chmod(0o600)
    (folder / "link").symlink_to("real")
    artifacts.write(folder / "link", "new")
    assert (folder / "link").is_symlink()
    assert (contents(folder), (folder / "real").stat().st_mode & 0o777) == ({"link": "new", "real": "new"}, 0o600)


def test_a_new_file_has_the_mode_of_any_other(folder):
    (folder / "other").touch()
    artifacts.write(folder / "new", "")
    assert (folder / "new").stat().st_mode == (folder / "other").stat().st_mode


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_writer_leaves_only_the_earlier_file(stop, tmp_path):
    (tmp_path / "out").write_text("old")
    script = (
        "import pathlib, signal, sys; from fitreport.drafts import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as [file]:\n"
        f"    file.write(b'rows'); file.flush(); signal.raise_signal({stop.value})"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "out"]).returncode == -stop
    assert contents(tmp_path) == {"out": "old"}


def test_a_dead_writers_draft_goes_at_the_next_write(tmp_path):
    for process in (2**22 + 1, os.getppid()):
        (tmp_path / f".out.{process}.part").write_text("rows")
    artifacts.write(tmp_path / "out", "new")
    assert set(contents(tmp_path)) == {"out", f".out.{os.getppid()}.part"}


def test_files_written_together_are_never_of_two_ages_and_an_interrupt_waits(folder, monkeypatch, request):
    # A shell has its background commands ignore the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    paths, move, seen = [folder / name for name in "abc"], Path.replace, []
    artifacts.write_together(dict.fromkeys(paths, "old"))

    def watched(draft, target):
        signal.raise_signal(signal.SIGINT)
        move(draft, target)
        seen.append({path.read_text() for path in paths if path.exists()})

    monkeypatch.setattr(Path, "replace", watched)
    with pytest.raises(KeyboardInterrupt):
        artifacts.write_together(dict.fromkeys(paths, "new"))
    assert (seen, contents(folder)) == ([{"new"}] * 3, dict.fromkeys("abc", "new"))


def test_one_file_that_cannot_be_replaced_keeps_all_as_they_were(tmp_path, monkeypatch):
    artifacts.write_together({tmp_path / "a": "old", tmp_path / "b": "old"})
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not an ordinary file"):
        artifacts.write_together({tmp_path / "a": "new", tmp_path / "pipe": "new"})
    monkeypatch.setattr(os, "access", lambda path, _: path.name != "b")
    with pytest.raises(PermissionError, match="read-only"):
        artifacts.write_together({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert (tmp_path / "a").read_text() == "old"


@pytest.mark.parametrize(("fault", "status"), [(errno.EACCES, 2), (errno.EROFS, 2), (errno.ENOSPC, 1)])
def test_an_unwritable_output_is_bad_input_and_a_full_disk_is_not(fault, status, tmp_path, monkeypatch, capsys):
    def refuse(folder):
        raise OSError(fault, os.strerror(fault), str(folder))

    monkeypatch.setattr(drafts, "_unnamed_file", refuse)
    assert main(["predict", "model.json", "rows.csv", "--out", str(tmp_path / "out.csv")]) == status
    assert str(tmp_path / "out.csv") in capsys.readouterr().err
