"""Where a results folder keeps its signatures: in signatures/, a folder for each manifest that was signed.

Each is named by the manifest's digest and holds a copy of it. So no run has to move or delete a signature, and one
that gives the same bytes again finds them still good.
"""

import re
from contextlib import suppress
from pathlib import Path

from fitreport import artifacts
from fitreport.drafts import copy_permissions
from fitreport.errors import InputError

SIGNATURES = "signatures"
SIGNED_COPY = "manifest.json"
NAME_LENGTH = 16


def place_for(folder: Path, manifest: bytes) -> Path:
    return folder / SIGNATURES / _name_for(manifest)


def held_in(place: Path) -> list[Path]:
    return sorted(path for path in place.glob("*.sig") if path.is_file())


def places_in(folder: Path) -> list[Path]:
    """The folders that hold signatures, of the manifest in place or of any other."""
    named = (path for path in folder.glob(f"{SIGNATURES}/*") if re.fullmatch(f"[0-9a-f]{{{NAME_LENGTH}}}", path.name))
    return sorted(filter(held_in, named))


def has_its_manifest(place: Path) -> bool:
    copy = place / SIGNED_COPY
    return copy.is_file() and artifacts.sha256(copy)[:NAME_LENGTH] == place.name


def files_in(folder: Path) -> list[Path]:
    """The signatures and the manifests that they signed, by their paths within the results folder."""
    return [path.relative_to(folder) for place in places_in(folder) for path in (place / SIGNED_COPY, *held_in(place))]


def keep(folder: Path, manifest: bytes, key: str, signature: bytes) -> Path:
    """Writes the signature, in place of any that the key with this fingerprint made of the same manifest."""
    place = place_for(folder, manifest)
    copy, path = place / SIGNED_COPY, place / f"{_name_for(key.encode())}.sig"
    if links := [each for each in (place.parent, place, copy, path) if each.is_symlink()]:
        raise InputError(f"{links[0]} is a link, and signing would write through it. Remove it.")
    # Whoever may write or read the results may add or read a signature, whatever the first signer's umask.
    for each in (place.parent, place):
        with suppress(FileExistsError):
            each.mkdir()
            copy_permissions(folder, each)
    files = {path: signature} if has_its_manifest(place) else {copy: manifest, path: signature}
    for each, content in files.items():
        if not (each.is_file() and each.read_bytes() == content):
            artifacts.write(each, content)
            copy_permissions(folder / SIGNED_COPY, each)
    return path


def _name_for(content: bytes) -> str:
    return artifacts.digest(content)[:NAME_LENGTH]
