"""Makes and checks signatures with OpenSSH's `ssh-keygen -Y`. No shell is involved."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fitreport.errors import InputError

NAMESPACE = "fitreport-manifest"
"""Part of what is signed, so that a key's signature of a commit or a file cannot pass for one of ours."""
NEEDED = (
    "Signatures need ssh-keygen, of OpenSSH 8.2 or later. Install it and run again: "
    "`apt install openssh-client` on Debian or Ubuntu. macOS comes with it."
)


def program() -> str:
    if found := shutil.which("ssh-keygen"):
        return str(Path(found).absolute())
    raise InputError(NEEDED)


def sign(message: bytes, key: Path) -> tuple[str, bytes]:
    """The key's fingerprint and its signature. ssh-keygen asks for any passphrase itself, so we never hold one."""
    with TemporaryDirectory() as scratch:
        # Not on standard input, where ssh-keygen looks for the passphrase if there is no terminal.
        (file := Path(scratch, "message")).write_bytes(message)
        command = [program(), "-q", "-Y", "sign", "-n", NAMESPACE, "-f", str(key.absolute()), str(file)]
        # A hardware key asks for its touch on standard error.
        done = subprocess.run(command, stderr=None if sys.stderr.isatty() else subprocess.PIPE, check=False)
        signature = file.with_suffix(".sig")
        if done.returncode or not (fingerprint := key_of(signature, message)):
            lines = _complaints(done)
            reason = f" ({lines[-1].rpartition('passphrase: ')[2]})" if lines else ""
            raise InputError(
                f"ssh-keygen could not sign with {key}{reason}. Give a private SSH key that only you can read, or the "
                "public half of one that ssh-agent holds. A passphrase needs a terminal, or the key in ssh-agent."
            )
        return fingerprint, signature.read_bytes()


def key_of(signature: Path, message: bytes) -> str | None:
    """The fingerprint of the key that made the signature, whoever's it is. None unless it is one of this message."""
    done = _run(["check-novalidate", "-n", NAMESPACE, "-s", str(signature.absolute())], message)
    found = re.search(rb"SHA256:[\w+/]+", done.stdout)
    return found[0].decode() if found and not done.returncode else None


def signers_of(signature: Path, message: bytes, allowed: bytes) -> tuple[list[str], list[str]]:
    """The names for which an allowed-signers file accepts the signature today, and any objections to its lines."""
    with TemporaryDirectory() as scratch:
        Path(scratch, "line").write_bytes(allowed)
        files = ["-f", "line", "-s", str(signature.absolute())]
        found = _run(["find-principals", *files], b"", scratch)
        # Finding a name checks neither the signature nor the namespace.
        checks = {
            name: _run(["verify", "-n", NAMESPACE, "-I", name, *files], message, scratch)
            for name in found.stdout.decode(errors="surrogateescape").split("\n")
            if name
        }
    lines = (line for done in (found, *checks.values()) for line in _complaints(done))
    objections = [line.replace(":", " ", 1) for line in dict.fromkeys(lines) if line.startswith("line:")]
    return [name for name, done in checks.items() if not done.returncode], objections


def _run(arguments: list[str], message: bytes, folder: str | None = None) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([program(), "-Y", *arguments], input=message, cwd=folder, capture_output=True, check=False)


def _complaints(done: subprocess.CompletedProcess[bytes]) -> list[str]:
    text = (done.stderr or b"").decode(errors="replace")
    if "usage: ssh-keygen" in text:
        raise InputError(NEEDED)
    return [line.strip() for line in text.splitlines() if line.strip()]
