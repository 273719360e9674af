"""The files that the config's `report` key names: read and checked before any work, and copied into the results."""

from collections.abc import Mapping
from pathlib import Path

from fitreport.config.schema.report import PARTIAL_ROLE
from fitreport.errors import InputError, check_the_path
from fitreport.report.custom import logo

Files = Mapping[str, bytes]
"""By role, as in `Report.files`."""

COPIES = "inputs/report/"
# A logo grows by a third in base64. That leaves the rest of the report about 1 MB of the 1.5 MB that it may take.
MAX_BYTES_IN_ALL = 400_000


def read_files(paths: Mapping[str, Path]) -> dict[str, bytes]:
    files = {role: _read(role, path) for role, path in paths.items()}
    if sum(map(len, files.values())) > MAX_BYTES_IN_ALL:
        largest = paths[max(files, key=lambda role: len(files[role]))]
        raise InputError(
            f"{largest} is too large, at {largest.stat().st_size / 1000:,.0f} kB. The report embeds its logo, CSS and "
            f"partials, which may take {MAX_BYTES_IN_ALL // 1000} kB together. Make it smaller; a logo needs no more "
            "than 300 pixels of height."
        )
    for role, content in files.items():
        _check(role, content, str(paths[role]))
    return files


def text_of(content: bytes) -> str:
    return content.decode("utf-8-sig")


def copy_name(role: str, content: bytes) -> str:
    """Where the results folder keeps the file."""
    if role == "logo":
        return f"{COPIES}logo.{logo.format_of(content)}"
    return COPIES + ("style.css" if role == "css" else f"{role.removeprefix(PARTIAL_ROLE)}.html")


def _read(role: str, path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES_IN_ALL + 1)
    except OSError as error:
        key = f"report.{role.replace(PARTIAL_ROLE, 'partials.')}"
        raise InputError(f"Cannot read {path}, which `{key}` names: {error.strerror}. {check_the_path(path)}") from None


def _check(role: str, content: bytes, name: str) -> None:
    # Late, so that a run with none of these files loads no library for them.
    from fitreport.report.custom import css, partials

    if role == "logo":
        logo.check(content, name)
    elif role == "css":
        css.check(_decoded(content, name), name)
    else:
        partials.check(role.removeprefix(PARTIAL_ROLE), _decoded(content, name), name)


def _decoded(content: bytes, name: str) -> str:
    try:
        return text_of(content)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line} is not UTF-8 text. Check the path, or save it as UTF-8.") from None
