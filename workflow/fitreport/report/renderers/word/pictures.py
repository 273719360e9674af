"""The figures as PNG, which every version of Word shows."""

from io import BytesIO

import matplotlib
from matplotlib.font_manager import fontManager

from fitreport.report.renderers import svg
from fitreport.report.view import View

DOTS_AN_INCH = 220
SCRIPTS = ("CJK JP", "Devanagari", "Bengali", "Tamil", "Thai", "Ethiopic")
"""Noto's fonts supply these where they are installed, as DejaVu Sans lacks them."""


class Pictures:
    def __init__(self, view: View) -> None:
        self._paintings = svg.paintings(view)
        wanted = {f"Noto Sans {script}" for script in SCRIPTS}
        self._fonts = ["DejaVu Sans", *sorted(wanted.intersection(fontManager.get_font_names()))]

    def png(self, key: str) -> BytesIO:
        file = BytesIO()
        with svg.style(), matplotlib.rc_context({"font.family": self._fonts}):
            figure = svg.finished(self._paintings[key]())
            figure.patch.set_visible(True)
            figure.savefig(file, format="png", dpi=DOTS_AN_INCH, metadata={"Software": None})
        return file
