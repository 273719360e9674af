"""A figure looks the same once its SVG is simplified."""

from io import BytesIO
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image
from report.pages import rows, settings

from fitreport.report.custom.logo import data_url
from fitreport.report.renderers import plain_svg, svg

pytestmark = pytest.mark.xdist_group("browser")


def test_chromium_draws_it_as_it_draws_matplotlibs_own(analyse, chromium):
    run = analyse(settings({"m": {"formula": "x"}}, subgroups=["site"]), rows().assign(site=["a<b", "c"] * 60))
    with patch.object(svg, "simplified", str):
        originals = list(svg.draw_all(*run).values())
    simplified = list(map(plain_svg.simplified, originals))
    page = chromium.new_page(offline=True)

    def pixels(figures):
        page.set_content("".join(f'<img src="{data_url(each.encode())}">' for each in figures))
        return np.asarray(Image.open(BytesIO(page.screenshot(full_page=True))).convert("L"), int)

    before, after = pixels(originals), pixels(simplified)
    assert (before < 128).mean() > 0.01
    # Rounding can move the edge of a letter by a quarter of a pixel.
    assert np.abs(after - before).max() < 90
    assert "".join(simplified).count("<") < 0.6 * "".join(originals).count("<")
