"""A page's SVG images, prepared so that WeasyPrint sets each of their labels as a whole.

Left to itself it sets a label letter by letter, from left to right. That is slow, loses the kerning, reverses Hebrew
and Arabic, and leaves Arabic letters unjoined.
"""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring

from weasyprint.images import SVGImage
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher

from fitreport import artifacts

SOURCE = re.compile(r'(<img [^<>]*?)src="data:image/svg\+xml;base64,([^"]*)"')


def taken_out(html: str, fonts: FontConfiguration, fetcher: URLFetcher) -> tuple[str, dict[str, SVGImage]]:
    """Returns the page with a short address for each image, and the images as WeasyPrint's `cache` option takes them.

    The images are most of the page's text, which WeasyPrint's parser would read letter by letter.
    """
    images = {}

    def short(found: re.Match[str]) -> str:
        # A user's image that is broken, or that holds another, is left for WeasyPrint to load or pass over.
        with suppress(Exception):
            tree = fromstring(b64decode(found[2]), XMLParser(target=TreeBuilder(element_factory=_element)))
            if tree.find(".//{*}image") is None:
                url = f"data:,{artifacts.digest(found[2].encode())}"
                images[url] = SVGImage(tree, url, fetcher, SimpleNamespace(font_config=fonts))
                return f'{found[1]}src="{url}"'
        return found[0]

    return SOURCE.sub(short, html), images


class _Unbroken(str):
    """A string whose only item is itself."""

    def __iter__(self) -> Iterator[str]:
        yield str(self)


class _Label(Element):
    """An element whose text stays unbroken when WeasyPrint trims it and puts it back."""

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, _Unbroken(value) if name == "text" and value else value)


def _element(tag: str, attributes: dict[str, str]) -> Element:
    return (_Label if tag.endswith(("text", "tspan")) else Element)(tag, attributes)
