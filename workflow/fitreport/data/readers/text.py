"""Decodes a text file, gzipped or not, in the encoding that it or the config declares."""

import codecs
import io
import os
from collections.abc import Iterator
from pathlib import Path

from webencodings import Encoding, iter_decode
from xopen import xopen

from fitreport.config.schema import Data
from fitreport.data.limits import FREE_EXPANSION_BYTES, MAX_EXPANSION
from fitreport.errors import InputError

BLOCK = 1 << 20


class TextFile:
    def __init__(self, data: Data) -> None:
        self._path, self.encoding = Path(data.path), data.encoding or "UTF-8"
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(f"'{self.encoding}' is not a text encoding. Correct `data.encoding`.") from None
        self._declared = Encoding(self.encoding, codecs.lookup(self.encoding))

    def blocks(self) -> Iterator[str]:
        """The whole text, checked for damage and for size. Every kind of line end comes out as a line feed."""
        most, size, lines = max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self._path.stat().st_size), 0, 0
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        for block in map(line_ends.decode, self._decoded()):
            if (size := size + len(block)) > most:
                raise InputError(
                    f"it unpacks to over {MAX_EXPANSION} times its size, which is the limit. Unpack it yourself."
                )
            if (nul := block.find("\0")) >= 0:
                line = lines + block.count("\n", 0, nul) + 1
                raise InputError(
                    f"line {line} holds a NUL byte, so it is not plain text, or it is damaged. "
                    "If it is UTF-16, set `data.encoding: utf-16-le`."
                )
            lines += block.count("\n")
            yield block

    def _decoded(self) -> Iterator[str]:
        try:
            # Opened by descriptor, so that its name has no say: browsers unpack a download and keep the .gz.
            with open(os.open(self._path, os.O_RDONLY), "rb") as stored, xopen(stored, "rb", threads=0) as file:  # noqa: PTH123
                text, used = iter_decode(iter(lambda: file.read(BLOCK), b""), self._declared, errors="strict")
                self.encoding = used.name.replace("utf", "UTF").removesuffix("le").removesuffix("be").rstrip("-_")
                yield from text
        except UnicodeError:
            raise InputError(
                f"it is not {self.encoding} text. Set `data.encoding`: try cp1252, which Excel writes on Western "
                "Windows (elsewhere cp1250, cp1251, gbk or shift_jis), or save the file as CSV UTF-8."
            ) from None
        # Each of the libraries that unpack has errors of its own.
        except Exception as error:
            raise InputError(f"it cannot be read to its end ({error}). Copy or export it again.") from None
