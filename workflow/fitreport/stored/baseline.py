"""What a later run needs of an earlier results folder: summaries, never rows."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.stored.manifest import MANIFEST_FORMAT, Manifest
from fitreport.stored.model_file import model_file_name
from fitreport.stored.reading import FROZEN_BYTES, decode_stored, read_stored
from fitreport.stored.summary import DISTRIBUTIONS_FORMAT, SUMMARY_FORMAT, Distributions, RunSummary

FILES = ("summary.json", "distributions.json")


def read_manifest(folder: Path) -> Manifest:
    return read_manifest_and_bytes(folder)[0]


def read_manifest_and_bytes(folder: Path) -> tuple[Manifest, bytes]:
    """From one reading, so that a digest or a signature is of the very manifest that the files are held against."""
    path, what = folder / "manifest.json", "the manifest of a results folder"
    content = read_stored(path, what)
    return decode_stored(content, Manifest, MANIFEST_FORMAT, str(path), what), content


def read_baseline(folder: Path) -> dict[str, bytes]:
    """Its files by name, once they are found to be as its run wrote them."""
    manifest = read_manifest(folder)
    files = {name: read_stored(folder / name, "a file of the baseline") for name in FILES}
    for name, content in files.items():
        if artifacts.digest(content) != manifest.outputs.get(name):
            raise InputError(
                f"The baseline's {folder / name} does not match its manifest. Restore it, or run it again."
            )
    return files | {"manifest.json": artifacts.to_json(manifest)}


def read_frozen(path: Path, what: str) -> bytes:
    """A frozen model's file. One that lies in a results folder must be as that folder's run wrote it."""
    content = read_stored(path, what, FROZEN_BYTES)
    for folder in {each.parent.parent for each in (path, path.resolve()) if each.parent.name in ("models", "inputs")}:
        try:
            manifest = read_manifest(folder)
        except InputError:
            # A results folder's manifest is damaged. Elsewhere there is none, or it is another program's.
            if all((folder / name).exists() for name in ("manifest.json", *FILES)):
                raise
            continue
        if not is_among(content, manifest.outputs.values()):
            raise InputError(
                f"{path}, {what}, does not match {folder / 'manifest.json'}: it is not as that run wrote it. "
                "Restore it, or fit the model again. To judge a changed model, keep its file outside that folder."
            )
    return content


def is_among(content: bytes, digests: Collection[str]) -> bool:
    """Whether this JSON has one of the digests, but for line ends and indentation."""
    forms = [content]
    with suppress(msgspec.DecodeError, RecursionError):
        forms.append(msgspec.json.format(content) + b"\n")
    return any(artifacts.digest(form) in digests for form in forms)


def model_file_of(manifest: Manifest, model: str) -> str:
    """The SHA-256 of the file that the run loaded for this model, or nothing if it loaded none."""
    names = list(manifest.config.get("models", ()))
    file = manifest.inputs.get(model_file_name(names.index(model))) if model in names else None
    return file.sha256 if file else ""


def load_summary(content: bytes, name: str) -> RunSummary:
    return decode_stored(content, RunSummary, SUMMARY_FORMAT, name, "the summary of a run")


def load_distributions(content: bytes, name: str) -> Distributions:
    return decode_stored(content, Distributions, DISTRIBUTIONS_FORMAT, name, "the distributions of a run")
