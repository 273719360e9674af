"""The logo: whether a browser and a PDF/A file can both show it, and its data URL."""

from base64 import b64encode
from io import BytesIO
from xml.etree import ElementTree

from fitreport.errors import InputError

SIGNATURES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg"}
MEDIA_TYPES = {"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml"}
SVG = "{http://www.w3.org/2000/svg}"
MAX_PIXELS = 25_000_000


def format_of(content: bytes) -> str:
    """Tells an image's format by its content, since a name's suffix is often wrong."""
    return next((name for start, name in SIGNATURES.items() if content.startswith(start)), "svg")


def data_url(content: bytes) -> str:
    """Encodes an image. As an image, an SVG can run no script and load nothing, and its ids cannot clash."""
    return f"data:{MEDIA_TYPES[format_of(content)]};base64,{b64encode(content).decode()}"


def check(content: bytes, name: str) -> None:
    if format_of(content) == "svg":
        _check_drawing(content, name)
    else:
        _check_picture(content, name)


def _check_picture(content: bytes, name: str) -> None:
    from PIL import Image  # Late: most runs have no logo.

    too_large = f"The logo {name} has over {MAX_PIXELS:,} pixels. Scale it down; 300 pixels of height are enough."
    try:
        image = Image.open(BytesIO(content))
        if image.width * image.height > MAX_PIXELS:
            raise InputError(too_large)
        # One checks a PNG's checksums, and the other decodes the pixels. Neither can follow the other on one object.
        image.verify()
        Image.open(BytesIO(content)).load()
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except (OSError, SyntaxError):
        raise InputError(f"The logo {name} is damaged or cut short. Save it again as PNG, JPEG or SVG.") from None
    if image.mode == "CMYK":
        raise InputError(f"The logo {name} is in CMYK, which this PDF/A file may not hold. Save it in RGB.")


def _check_drawing(content: bytes, name: str) -> None:
    if b"<svg" not in content:
        raise InputError(f"The logo {name} is not a PNG, JPEG or SVG image. Convert it to one of those.")
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        reason = str(error).partition(":")[0]
        raise InputError(f"{name}, line {error.position[0]} is not valid SVG: {reason}. Save the logo again.") from None
    except (LookupError, ValueError):
        raise InputError(f"The logo {name} declares an encoding that cannot be read. Save it as UTF-8.") from None
    if root.tag != f"{SVG}svg":
        raise InputError(f'The logo {name} must start with <svg xmlns="{SVG[1:-1]}">, or no browser will show it.')
    if "viewBox" not in root.attrib and not {"width", "height"} <= root.attrib.keys():
        raise InputError(f"The logo {name} has no size. Give its <svg> a viewBox, or a width and a height.")
    for part in (*root.iter(f"{SVG}image"), *root.iter(f"{SVG}use")):
        for key, target in part.attrib.items():
            if key.endswith("href") and not target.startswith(("#", "data:")):
                raise InputError(f"The logo {name} needs another file, {target[:80]}. Embed that in it.")
