"""Numbers as text."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal, localcontext
from math import floor, inf, isfinite, isinf, isnan, log10

MINUS = "−"
UNDEFINED = "undefined"
NO_BREAK = "\u00a0"
ROUNDING_ERROR = 1e-12
MAX_DECIMALS = 8


def fixed(value: float, decimals: int) -> str:
    if isnan(value):
        return UNDEFINED
    if isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    # 273/400 is 0.6825, which a reader rounds up; its nearest double lies just below, and would round down.
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(f'{value:.15g}'):z,.{decimals}f}".replace("-", MINUS)


def significant(value: float, digits: int = 3) -> str:
    """Writes a quantity of unknown scale to so many significant digits. Whole numbers keep all their digits."""
    if not isfinite(value) or value == 0:
        return fixed(value, 0)
    if not 1e-6 <= abs(value) < 1e10:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{mantissa}e{int(exponent)}".replace("-", MINUS)
    return fixed(value, decimals_for(value, digits))


def trimmed(value: float, digits: int = 4) -> str:
    """Writes as `significant` does, without zeros at the end."""
    text = significant(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def exact(value: float) -> str:
    """Writes every digit. A threshold is never rounded, because that could change its table."""
    if not isfinite(value):
        return fixed(value, 0)
    return repr(float(value) + 0.0).removesuffix(".0").replace("-", MINUS)


def inside(low: float, high: float) -> tuple[str, str]:
    """Rounds the ends of a range inwards, so that what holds for the range holds for the printed one."""
    ends = Decimal(repr(float(low))), Decimal(repr(float(high)))
    scale = high - low if isfinite(high - low) else min(abs(low), abs(high)) / 10
    if not 0 < scale < inf:
        return exact(low), exact(high)
    step = Decimal(1).scaleb(-decimals_for(scale, 2))
    lower, upper = (
        float((end / step).to_integral_value(rounding) * step)
        for end, rounding in zip(ends, (ROUND_CEILING, ROUND_FLOOR), strict=True)
    )
    return exact(lower), exact(upper)


def count(value: float) -> str:
    return fixed(value, 0 if not isfinite(value) or abs(value - round(value)) < 1e-6 else 1)


def counted(value: float, noun: str) -> str:
    return f"{count(value)} {noun}{'' if value == 1 else 's'}"


def p_value(value: float) -> str:
    if value < 0.001:
        return f"<{NO_BREAK}0.001"
    return f">{NO_BREAK}0.999" if value > 0.999 else fixed(value, 3)


def p_statement(value: float) -> str:
    text = p_value(value)
    return f"p{NO_BREAK}{text}" if text[0] in "<>" else f"p{NO_BREAK}={NO_BREAK}{text}"


def decimals_for(value: float, digits: int) -> int:
    rounded = float(f"{abs(value):.{digits - 1}e}")
    return max(0, digits - 1 - floor(log10(rounded)))
