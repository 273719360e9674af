"""Which rows of a sheet are hidden or filtered out. calamine reads them, and does not tell."""

import re
import zipfile
from collections.abc import Callable
from xml.parsers import expat

_HIDDEN = re.compile(rb"""<(?:\w+:)?row\s[^>]*?\bhidden=["'](?:1|true)["'][^>]*>""")


def hidden_rows(path: str, sheet: str) -> list[range] | None:
    """The sheet's hidden rows, counted from 0. None for the binary formats, .xls and .xlsb."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return _in_xlsx(archive, sheet)
        return _in_ods(archive, sheet) if "content.xml" in archive.namelist() else None


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> list[range] | None:
    tags: list[dict[str, str]] = []
    for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"):
        _scan(archive, part, lambda _, attributes: tags.append(attributes))
    links = [tag["id"] for tag in tags if tag.get("name") == sheet and "id" in tag]
    targets = tuple(tag["Target"].lstrip("./").lower() for tag in tags if tag.get("Id") in links)
    parts = [name for name in archive.namelist() if name.lower().endswith(targets)]
    # A search for the few hidden rows is many times quicker than parsing every cell.
    content = archive.read(parts[0]) if parts else b""
    numbers = [re.search(rb"""\sr=["'](\d+)""", tag) for tag in _HIDDEN.findall(content)]
    return [range(int(found[1]) - 1, int(found[1])) for found in numbers if found] if parts and all(numbers) else None


def _in_ods(archive: zipfile.ZipFile, sheet: str) -> list[range]:
    found: list[range] = []
    name, row = "", 0

    def visit(tag: str, attributes: dict[str, str]) -> None:
        nonlocal name, row
        if tag == "table":
            name, row = attributes.get("name", ""), 0
        elif tag == "table-row" and name == sheet:
            rows = range(row, row + int(attributes.get("number-rows-repeated", 1)))
            row = rows.stop
            if attributes.get("visibility", "visible") != "visible":
                found.append(rows)

    _scan(archive, "content.xml", visit)
    return found


def _scan(archive: zipfile.ZipFile, part: str, visit: Callable[[str, dict[str, str]], None]) -> None:
    """Visits each tag and its attributes, without their prefixes."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: visit(
        tag.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in attributes.items()}
    )
    with archive.open(part) as file:
        parser.ParseFile(file)
