"""Signs a results folder's manifest, and finds out who has signed it."""

from dataclasses import dataclass, field
from pathlib import Path

from fitreport.errors import InputError
from fitreport.runner import ssh_keygen, verify
from fitreport.stages.publish import MANIFEST
from fitreport.stored import signatures
from fitreport.stored.baseline import read_manifest_and_bytes


@dataclass(frozen=True)
class Signature:
    path: Path
    key: str | None
    """The key's fingerprint. None where the file is no signature of this manifest."""
    signers: list[str] = field(default_factory=list)
    """The names that the allowed-signers file gives the key. Only a signature with one is good."""
    objections: list[str] = field(default_factory=list)


def sign(folder: Path, key: Path) -> tuple[Signature, bytes]:
    """Returns the signature, and the manifest that was held against the files and signed."""
    manifest, content = read_manifest_and_bytes(folder)
    if not key.is_file():
        raise InputError(f"Cannot find the key {key}. Give the file of an SSH key, such as ~/.ssh/id_ed25519.")
    tests = (verify.altered_files, verify.altered_snapshot, verify.unlisted_results)
    if faults := [fault for test in tests for fault in test(folder, manifest)]:
        raise InputError(
            f"{folder} does not match its manifest ({faults[0]}), so it was not signed. "
            "Restore or remove that file, or run the analysis again."
        )
    fingerprint, signature = ssh_keygen.sign(content, key)
    # A prompt for a passphrase may have stood open for long.
    if (folder / MANIFEST).read_bytes() != content:
        raise InputError(f"A run has just replaced the results in {folder}. Read them, and sign again.")
    return Signature(signatures.keep(folder, content, fingerprint, signature), fingerprint), content


def check(folder: Path, manifest: bytes, allowed: bytes) -> list[Signature]:
    """Holds each signature against the manifest in place, never against the copy beside it. A key counts once."""
    ssh_keygen.program()
    found: dict[str | Path, Signature] = {}
    for path in signatures.held_in(signatures.place_for(folder, manifest)):
        if (key := ssh_keygen.key_of(path, manifest)) is None:
            found[path] = Signature(path, None)
        elif key not in found or not found[key].signers:
            found[key] = Signature(path, key, *ssh_keygen.signers_of(path, manifest, allowed))
    return list(found.values())
