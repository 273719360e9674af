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

SOURCE = re.compile(r'src="(data:image/svg\+xml;base64,([^"]*))"')


def by_url(html: str, fonts: FontConfiguration, fetcher: URLFetcher) -> dict[str, SVGImage]:
    """Returns the images in the form that WeasyPrint's `cache` option takes."""
    images = {}
    for url, encoded in SOURCE.findall(html):
        # A user's image that is broken, or that holds another, is left for WeasyPrint to load or pass over.
        with suppress(Exception):
            tree = fromstring(b64decode(encoded), XMLParser(target=TreeBuilder(element_factory=_element)))
            if tree.find(".//{*}image") is None:
                images[url] = SVGImage(tree, url, fetcher, SimpleNamespace(font_config=fonts))
    return images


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
