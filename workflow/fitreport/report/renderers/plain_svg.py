"""Matplotlib's SVG, rewritten to look the same with fewer elements, points and styles: the PDF pays for each."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, fromstring, register_namespace, tostring

from fitreport.report.drawing.canvas import NOT_XML

NAMESPACE = re.compile(r' xmlns="[^"]*"')
XLINK = "http://www.w3.org/1999/xlink"
HREF = f"{{{XLINK}}}href"
TICK = re.compile(r"M 0 0 L (\S+) (\S+)")
# A hundredth of a point is finer than any printer.
DIGITS = re.compile(r"(?<=\.\d\d)\d+")
OF_ALL = {"font-family": "'DejaVu Sans', sans-serif", "stroke-linejoin": "round"}

register_namespace("xlink", XLINK)


def simplified(svg: str) -> str:
    source = fromstring(NOT_XML.sub(" ", NAMESPACE.sub("", svg, count=1)))
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **source.attrib, **OF_ALL})
    definitions = SubElement(root, "defs")
    definitions.extend(each for block in source.iter("defs") for each in block if each.tag != "style")
    for each in source.iter():
        _restyle(each)
    drawn = _with_ticks_joined(definitions, list(_flattened(source)))
    for clip, members in groupby(drawn, lambda each: each.attrib.pop("clip-path", "")):
        (SubElement(root, "g", {"clip-path": clip}) if clip else root).extend(members)
    return tostring(root, encoding="unicode")


def _restyle(element: Element) -> None:
    """Turns an element's style into attributes, which need no parsing as CSS, and rounds its coordinates."""
    style = (part.split(": ") for part in element.attrib.pop("style", "").split("; ") if part)
    element.attrib |= {name: value for name, value in style if OF_ALL.get(name) != value}
    for name in ("d", "x", "y"):
        if name in element.attrib:
            element.set(name, DIGITS.sub("", " ".join(element.attrib[name].split())))
    if element.get("transform", "").startswith("rotate(-0 "):
        del element.attrib["transform"]
    if "font-size" in element.attrib:
        element.set("font-size", element.attrib["font-size"].removesuffix("px"))
    element.tail = "\n"


def _flattened(group: Element) -> Iterator[Element]:
    for each in group:
        if each.tag == "g":
            for member in _flattened(each):
                member.attrib = {name: value for name, value in each.items() if name != "id"} | member.attrib
                yield member
        elif each.tag != "defs":
            yield each


def _with_ticks_joined(definitions: Element, drawn: list[Element]) -> list[Element]:
    """Replaces the tick marks of each axis by one path."""
    for mark in list(definitions):
        if not (tick := TICK.fullmatch(mark.get("d", ""))):
            continue
        uses = [each for each in drawn if each.get(HREF) == f"#{mark.attrib['id']}"]
        if any("clip-path" in each.attrib for each in uses):
            continue
        definitions.remove(mark)
        del mark.attrib["id"]
        mark.set("d", " ".join(f"M {each.get('x')} {each.get('y')} l {tick[1]} {tick[2]}" for each in uses))
        drawn = [mark if each is uses[0] else each for each in drawn if each not in uses[1:]]
    return drawn
