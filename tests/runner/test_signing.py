"""Signing a results folder, with keys that are made for the test."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from shortcuts import without_snakemake

from fitreport import artifacts
from fitreport.cli import main
from fitreport.runner import ssh_keygen


def keygen(*arguments, **options):
    return subprocess.run(["ssh-keygen", *map(str, arguments)], check=True, capture_output=True, **options).stdout


def new_key(name, kind="ed25519", passphrase=""):
    keygen("-t", kind, "-N", passphrase, "-C", "", "-f", Path(name).absolute())
    return name


def allow(*lines):
    """Each line is the names with any options, and a key."""
    Path("allowed").write_text("".join(f"{start} {Path(f'{key}.pub').read_text()}" for start, key in lines))


def sign(key, folder="results"):
    return main(["sign", folder, f"--key={key}"])


def signature_files(folder="results"):
    return sorted(Path(folder).glob("signatures/*/*.sig"))


@pytest.fixture(autouse=True)
def _no_agent(monkeypatch):
    for name in ("SSH_AUTH_SOCK", "SSH_ASKPASS", "SSH_ASKPASS_REQUIRE", "DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def signed(finished):
    allow(("validator", new_key("first")))
    assert sign("first") == 0
    return finished


@pytest.fixture
def verify(capsys):
    def run(folder="results", signers=("--signers", "allowed")):
        capsys.readouterr()
        return main(["verify", folder, *signers]), capsys.readouterr().out

    return run


def test_ssh_keygen_alone_accepts_the_signature_and_the_folder_may_move(signed, verify):
    [file] = signature_files()
    checking = ("-Y", "verify", "-f", "allowed", "-I", "validator", "-n", "fitreport-manifest", "-s", file)
    assert keygen(*checking, input=(signed / "manifest.json").read_bytes()).startswith(b"Good")
    signed.rename("moved")
    status, printed = verify("moved")
    assert status == 0
    assert f"signed: by validator, with the key {keygen('-lf', 'first.pub').split()[1].decode()}" in printed
    assert "added" not in printed


def test_plain_verify_calls_signatures_unchecked_and_names_what_hides_among_them(signed, verify):
    (signature_files()[0].parent / "report.pdf").touch()
    (signed / "x\nsigned: by nobody").touch()
    status, printed = verify(signers=())
    assert status == 0
    assert "unchecked: 1 signature in" in printed
    assert "/report.pdf is not in the manifest" in printed
    assert "\nsigned" not in printed


def test_several_sign_and_a_key_counts_once(signed, verify):
    allow(("validator", "first"), ("owner", new_key("second", "ecdsa")))
    assert [sign(key) for key in ("second", "second", "first", new_key("stranger"))] == [0] * 4
    assert len(signature_files()) == 3
    for number, file in enumerate(signature_files()):
        shutil.copy(file, file.with_name(f"copy{number}.sig"))
    status, printed = verify()
    assert status == 0
    assert [printed.count(text) for text in ("signed: by validator", "signed: by owner", "not accepted")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("start", "key", "reason"),
    [
        ("validator", "other", "which allowed does not allow"),
        ('validator valid-before="20200101"', "first", "line 1: key has expired"),
        ('validator valid-after="20990101"', "first", "line 1: key is not yet valid"),
        ('validator namespaces="git"', "first", "line 1: key is not permitted"),
        ("", "first", "line 1: invalid key"),
    ],
)
def test_a_key_that_is_not_allowed_today_gives_no_good_signature(signed, verify, start, key, reason):
    new_key("other")
    allow((start, key))
    status, printed = verify()
    assert status == 3
    assert reason in printed
    assert "signed: by" not in printed


def test_a_certificate_of_an_allowed_authority_names_its_holder(finished, verify):
    keygen("-s", new_key("authority"), "-I", "id", "-n", "validator@example.com", f"{new_key('first')}.pub")
    allow(("*@example.com cert-authority", "authority"))
    assert sign("first-cert.pub") == 0
    assert "signed: by validator@example.com" in verify()[1]


def test_no_signature_is_a_failure_and_no_file_of_signers_is_bad_input(finished, verify):
    assert verify()[0] == 2
    allow(("validator", new_key("first")))
    status, printed = verify()
    assert status == 3
    assert "has no signature" in printed


@pytest.mark.parametrize("namespace", ["git", "file", None])
def test_a_signature_for_another_purpose_or_a_damaged_one_is_not_accepted(signed, verify, namespace):
    manifest = (signed / "manifest.json").read_bytes()
    other = keygen("-Y", "sign", "-n", namespace, "-f", "first", input=manifest) if namespace else b"\xff"
    signature_files()[0].write_bytes(other)
    assert verify()[0] == 3
    assert sign("first") == 0
    assert verify()[0] == 0


def test_an_altered_folder_fails_despite_its_signature_and_cannot_be_signed(signed, verify, capsys):
    (signed / "checks.csv").write_text("pass")
    status, printed = verify()
    assert status == 3
    assert "signed: by" not in printed
    assert sign(new_key("second")) == 2
    assert "altered: checks.csv" in capsys.readouterr().err
    assert len(signature_files()) == 1


def test_a_result_that_the_manifest_does_not_list_cannot_pass_for_signed(signed, verify):
    (signed / "notes.txt").touch()
    assert (sign("first"), verify()[0]) == (0, 0)
    (signed / "report.docx").touch()
    assert (sign("first"), verify()[0], verify(signers=())[0]) == (2, 3, 0)
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    names = {"confusion.csv", "models/other.json", "figures/other.svg", *re.findall(r"(?m)^\| `(\w+\.csv)`", manual)}
    added = {name for name in names if not (signed / name).exists()}
    for name in added:
        (signed / name).parent.mkdir(exist_ok=True)
        (signed / name).touch()
    assert "findings.csv" in added
    assert set(re.findall(r"unsigned: (\S+)", verify()[1])) == {"report.docx", *added}


def test_a_rewritten_manifest_fails_even_with_the_signatures_moved_to_its_name(signed, verify):
    (signed / "checks.csv").write_text("pass")
    manifest = json.loads((signed / "manifest.json").read_text())
    manifest["outputs"]["checks.csv"] = artifacts.digest(b"pass")
    (signed / "manifest.json").write_text(json.dumps(manifest))
    assert "no longer valid: 1 signature" in verify(signers=())[1]
    assert verify()[0] == 3
    signature_files()[0].parent.rename(signed / "signatures" / artifacts.sha256(signed / "manifest.json")[:16])
    status, printed = verify()
    assert status == 3
    assert "no signature of this manifest" in printed


@pytest.mark.usefixtures("undrawn")
def test_an_export_is_signed_on_its_own(signed, verify, capsys):
    assert main(["export", "results", "shared"]) == 0
    assert "Left out the signatures" in capsys.readouterr().err
    assert verify("shared")[0] == 3
    assert sign("first", "shared") == 0
    shutil.rmtree(signed)
    assert verify("shared")[0] == 0


@pytest.mark.usefixtures("undrawn")
def test_signatures_outlast_a_rerun_and_hold_only_while_the_results_are_the_same(finished, verify, capsys, monkeypatch):
    def run(*flags):
        with without_snakemake():
            main(["run", "c.yaml", "--quiet", *flags])
        return capsys.readouterr().err

    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    run("--threshold", "0.4")
    allow(("validator", new_key("first")))
    sign("first")
    [file], manifest = signature_files(), (finished / "manifest.json").read_bytes()
    assert "no longer hold" not in run("--threshold", "0.4")
    assert verify()[0] == 0

    assert f"signatures no longer hold. They are kept in {file.parent}" in run("--threshold", "0.6")
    assert verify()[0] == 3
    assert verify(signers=())[0] == 0
    assert (file.parent / "manifest.json").read_bytes() == manifest
    assert ssh_keygen.key_of(file, manifest)
    sign("first")
    assert verify()[0] == 0
    assert len(signature_files()) == 2


def test_results_that_are_replaced_during_the_prompt_are_not_signed(finished, monkeypatch):
    def slowly(*arguments, honest=ssh_keygen.sign):
        (finished / "manifest.json").write_text("{}")
        return honest(*arguments)

    monkeypatch.setattr(ssh_keygen, "sign", slowly)
    assert sign(new_key("first")) == 2
    assert signature_files() == []


def test_ssh_keygen_asks_for_the_passphrase_and_a_wrong_one_signs_nothing(finished, verify):
    def answering(passphrase):
        # A session of its own has no terminal, so the answer is read from standard input.
        program = "import sys; from fitreport.cli import main; sys.exit(main())"
        command = [sys.executable, "-c", program, "sign", "results", "--key", "locked"]
        return subprocess.run(
            command, input=passphrase, text=True, capture_output=True, start_new_session=True, check=False
        )

    keygen("-t", "ed25519", "-a", "1", "-N", "throw-away", "-f", "locked")
    allow(("validator", "locked"))
    refused = answering("")
    assert refused.returncode == 2
    assert "incorrect passphrase" in refused.stderr
    assert not (finished / "signatures").exists()
    assert answering("throw-away\n").returncode == 0
    assert verify()[0] == 0


@pytest.mark.parametrize("key", ["absent", "c.yaml", "results"])
def test_what_is_no_key_is_refused_by_name(finished, capsys, key):
    assert sign(key) == 2
    assert key in capsys.readouterr().err
    assert not (finished / "signatures").exists()


def test_without_ssh_keygen_only_plain_verify_works(signed, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(signed))
    assert sign("first") == 2
    assert main(["verify", "results", "--signers", "allowed"]) == 2
    assert capsys.readouterr().err.count("openssh-client") == 2
    assert main(["verify", "results"]) == 0


def test_names_and_paths_stay_text(finished, verify):
    name = "-x $(touch ran); `touch ran` é"
    finished.rename(f"{name} results")
    allow((f'"{name}"', new_key(name)))
    assert sign(name, f"./{name} results") == 0
    status, printed = verify(f"./{name} results")
    assert status == 0
    assert f"signed: by {name}," in printed
    assert not Path("ran").exists()


def test_signing_writes_through_no_link(signed):
    copy = signature_files()[0].with_name("manifest.json")
    copy.unlink()
    Path("mine").write_text("mine")
    copy.symlink_to(Path("mine").absolute())
    assert sign("first") == 2
    assert Path("mine").read_text() == "mine"


def test_the_first_signers_umask_does_not_shut_out_the_next(finished):
    finished.chmod(0o775)
    (finished / "manifest.json").chmod(0o664)
    before = os.umask(0o077)
    try:
        assert sign(new_key("first")) == 0
    finally:
        os.umask(before)
    [file] = signature_files()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, *file.parents[:2])] == [0o664, 0o775, 0o775]
