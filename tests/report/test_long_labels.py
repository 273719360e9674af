import re

import numpy as np
import pytest
from report.pages import rows, settings, words

from fitreport.report import lettering
from fitreport.report.renderers import labels
from fitreport.stages import declarations as declared

PAD = "long " * 200
TWINS = (f"{PAD}north{PAD}.", f"{PAD}south{PAD}.")


@pytest.mark.parametrize("room", [7, 15, 60])
def test_shortened_labels_fit_and_stay_apart(room):
    texts = (*(f"{PAD}{a}{PAD}{b}{PAD}" for a in "ab" for b in "ab"), *TWINS, PAD, "short")
    found = lettering.distinct(texts, room)
    assert len(set(found.values())) == len(texts)
    assert max(map(lettering.width, found.values())) <= room
    assert found["short"] == "short"


def test_the_page_and_figures_cap_labels_and_the_tables_keep_them_whole(workflow):
    column = "region_" * 100
    frame = rows().assign(**{column: np.resize(TWINS, 120)})
    folder, _ = workflow(settings({"m": {"formula": f"x + {column}"}}, 0, subgroups=[column]), frame, "html")
    text = words(re.sub(r"<pre>.*?</pre>", "", folder.read("report/report.html").decode(), flags=re.S))
    assert max(len(run) for run in re.findall(r"(?:long ?|region_)+", text)) <= labels.LONGEST
    for shown in (text, folder.figures()["groups-1"]):
        assert "north" in shown
        assert "south" in shown
    tables = folder.load(declared.FILES)
    assert f"{column}={TWINS[0]}" in tables["measures.csv"]
    assert TWINS[1] in tables["coefficients.csv"]


@pytest.mark.parametrize(("text", "bold", "units"), [("0", False, 1303), ("0", True, 1425), ("Wi", False, 2025 + 569)])
def test_widths_are_the_fonts_own(text, bold, units):
    assert lettering.width(text, bold) == pytest.approx(units / 2048)
