"""Numbers along an axis, kept short and apart whatever their size."""

from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.ticker import Formatter

from fitreport.numbers import MINUS, fixed, trimmed
from fitreport.report import lettering

LONGEST_PLAIN = 6
"""Characters, which is what the margin beside an upright axis holds."""
MULTIPLES = ((1e9, "bn"), (1e6, "M"), (1e3, "k"))
GAP = 0.8
"""Ems."""


class Brief(Formatter):
    """Writes all the ticks of an axis in one form: the first that is short enough, or else the shortest."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        largest = max(map(abs, values), default=0)
        # On an even scale, the tick at 0 may be off by a rounding error.
        is_even = self.axis is None or getattr(self.axis, "get_scale", str)() != "log"
        values = [0 if is_even and abs(value) < 1e-12 * largest else value for value in values]
        forms = [[_plain(value) for value in values]]
        if unit := next((unit for unit in MULTIPLES if unit[0] <= largest < 1e4 * unit[0]), None):
            forms.append([_plain(value / unit[0]) + unit[1] if value else "0" for value in values])
        forms.append([_scientific(value) for value in values])
        lengths = [max(map(len, form), default=0) for form in forms]
        # Where every digit counts, as in 1,000,002,000, no other form saves enough to be worth the puzzle.
        fitting = (form for form, length in zip(forms, lengths, strict=True) if length <= LONGEST_PLAIN)
        return next(fitting, forms[0] if lengths[0] - min(lengths) < 5 else forms[lengths.index(min(lengths))])


def _plain(value: float) -> str:
    if 1e10 <= abs(value) < 1e15:
        return fixed(value, 0)
    return trimmed(value, 13) if 1e-6 <= abs(value) < 1e10 else _scientific(value)


def _scientific(value: float) -> str:
    mantissa, exponent = f"{value:.12e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}".replace("-", MINUS) if value else "0"


def thin(axes: Axes, size: float) -> None:
    """Drops ticks from the level axis until their labels, of `size` points, clear each other and the panel's edges."""
    formatter = axes.xaxis.get_major_formatter()
    if not isinstance(formatter, Brief):
        return
    (low, high), em = sorted(axes.get_xlim()), size * axes.figure.dpi / 72
    slack = 0 if axes.get_xscale() == "log" else 1e-9 * (high - low)
    ticks = [float(tick) for tick in axes.get_xticks() if low - slack <= tick <= high + slack]
    spans, texts = {}, dict(zip(ticks, formatter.format_ticks(ticks), strict=True))
    for tick, text in texts.items():
        middle, half = axes.transData.transform((tick, 1))[0], em * lettering.width(text) / 2
        if half <= middle <= axes.figure.bbox.width - half:
            spans[tick] = (middle - half, middle + half)
    for step in range(1, len(spans) + 1):
        kept = sorted(spans, key=spans.__getitem__)[::step]
        if all(spans[left][1] + GAP * em <= spans[right][0] for left, right in pairwise(kept)):
            if sorted(kept) != sorted(ticks):
                axes.set_xticks(kept, [texts[tick] for tick in kept])
            return
