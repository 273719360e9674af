import numpy as np
import pytest
from report.pages import rows, settings

from fitreport.report.blocks import Paragraph
from fitreport.report.topics import methods
from fitreport.report.view import View


def paragraphs(analyse, config, frame):
    blocks = (getattr(each, "block", each) for each in methods.build(View(*analyse(config, frame))).blocks)
    return {block.lead: block.text for block in blocks if isinstance(block, Paragraph)}


@pytest.mark.parametrize(
    ("replicates", "pending", "expected"),
    [
        (20, 0, "their correlation over the resamples was allowed for. "),
        (20, 15, "was allowed for, except in flag and approval rates"),
        (0, 0, "the groups were taken as independent"),
    ],
)
def test_the_methods_say_how_far_disparities_allow_for_clusters(analyse, replicates, pending, expected):
    place = np.arange(120)
    frame = rows().assign(g=np.where(place % 2, "a", "b"), k=place % 15)
    frame["y"] = frame.y.mask(place % 8 * 15 + place // 8 < pending)
    config = settings(replicates=replicates, fairness={"g": "a"})
    config["data"]["cluster"] = "k"
    assert expected in paragraphs(analyse, config, frame)["Gaps between groups."]


def test_the_methods_tell_of_imputation_that_the_config_did_not_ask_for(analyse):
    frame = rows().assign(x=lambda frame: frame.x.mask(np.arange(120) % 5 == 0))
    found = paragraphs(analyse, settings({"m": {"formula": "x"}}, replicates=10), frame)
    assert "imputed by default kept its fills" in found["Resampling."]
    assert "Follow-up." not in found
