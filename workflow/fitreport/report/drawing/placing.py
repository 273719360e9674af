"""Labels that have a choice of places. Each takes the clearest once everything else in the panel is drawn."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from fitreport.report import lettering
from fitreport.report.drawing.canvas import BACKING, Spot

SHIFTS = {"left": 0, "bottom": 0, "baseline": 0.2, "center": 0.5, "right": 1, "top": 1}
ON_LINE, OUTSIDE, ON_TEXT = 1, 10, 12
"""How bad each fault of a place is."""
CLEARANCE = 0.8
"""Points."""


class Label(Annotation):
    def __init__(self, text: str, spots: Sequence[Spot], stalk_from: float | None = None) -> None:
        """The best spots come first. A stalk is a line to the label from the height `stalk_from`."""
        super().__init__(text, (0, 0), (0, 0), textcoords="offset points", annotation_clip=False, clip_on=False)
        self.spots, self.stalk_from = spots, stalk_from
        self.move_to(spots[0])

    def move_to(self, spot: Spot) -> None:
        self.xy = (spot.x, spot.y)
        self.set_position((spot.across, spot.up))
        self.set_horizontalalignment("left" if spot.across > 0 else "right" if spot.across < 0 else "center")
        self.set_verticalalignment("bottom" if spot.up > 0 else "top" if spot.up < 0 else "center")


def settle(axes: Axes) -> None:
    roaming = [text for text in axes.texts if isinstance(text, Label) and len(text.spots) > 1]
    if not roaming:
        return
    # Asking for the limits applies any automatic scaling that is pending.
    axes.get_xlim(), axes.get_ylim()
    lines = [line.get_transform().transform_path(line.get_path()) for line in axes.lines]
    lines += [patch.get_transform().transform_path(patch.get_path()) for patch in axes.patches]
    taken = [_box(axes, text) for text in axes.texts if text not in roaming]
    # Stalks go first, so that the other labels can avoid them.
    for label in sorted(roaming, key=lambda label: label.stalk_from is None):
        faults = []
        for spot in label.spots:
            label.move_to(spot)
            faults.append(_fault(axes, _box(axes, label), lines, taken))
            if not faults[-1]:
                break
        spot = label.spots[faults.index(min(faults))]
        label.move_to(spot)
        taken.append(_box(axes, label))
        if min(faults):
            label.set_bbox(BACKING)
        if label.stalk_from is not None:
            (stalk,) = axes.plot([spot.x] * 2, [label.stalk_from, spot.y], color=label.get_color(), linewidth=0.5)
            lines.append(stalk.get_transform().transform_path(stalk.get_path()))


def _fault(axes: Axes, box: Bbox, lines: list[Path], taken: list[Bbox]) -> float:
    frame = axes.bbox
    beyond = max(frame.x0 - box.x0, box.x1 - frame.x1, frame.y0 - box.y0, box.y1 - frame.y1 - box.height / 2)
    crossed = sum(line.intersects_bbox(box, filled=False) for line in lines if len(line) > 1)
    outside = OUTSIDE + beyond / box.height if beyond > 0 else 0
    return float(ON_LINE * crossed + outside + ON_TEXT * sum(map(box.overlaps, taken)))


def _box(axes: Axes, text: Text) -> Bbox:
    """Returns the text's box in pixels. The font's widths give it sooner than matplotlib's layout would."""
    point = axes.figure.dpi / 72
    size, words = float(text.get_fontsize()) * point, text.get_text()
    width, height = size * lettering.width(words, text.get_fontweight() == "bold"), size * (1 + 1.2 * words.count("\n"))
    if isinstance(text, Annotation):
        x, y = axes.transData.transform(text.xy) + [point * each for each in text.get_position()]
    else:
        x, y = text.get_transform().transform(text.get_position())
    left, bottom = x - width * SHIFTS[text.get_horizontalalignment()], y - height * SHIFTS[text.get_verticalalignment()]
    return Bbox.from_bounds(left, bottom, width, height).padded(CLEARANCE * point)
