"""Takes out of a name or label the differences that nobody sees, or means."""

import re
import unicodedata

_SHAPED = "\u0600-\u0dff\u1000-\u109f\u1780-\u18af\u2190-\u2bff\U0001f000-\U0001faff"
"""Arabic, the scripts of South Asia, and emoji: there a joiner changes the word or the picture."""
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff]"
)
_IDLE_JOINER = re.compile(f"(?<![{_SHAPED}])[\u200c\u200d]|[\u200c\u200d](?![{_SHAPED}])")
_OTHER_WIDTH = re.compile("[\u3000\uff01-\uffee]+")


def visible(text: str) -> str:
    """Without invisible characters and outer spaces, with full-width letters narrowed and accents composed.

    Letter case is kept. NFKC throughout would go too far: it makes x2 of x².
    """
    text = _IDLE_JOINER.sub("", _INVISIBLE.sub("", text))
    text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return unicodedata.normalize("NFC", text).strip()
