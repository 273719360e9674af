"""The report on a decision range, a partial AUC and a prevalence that comes with no costs."""

import re

from report.pages import words
from samples import config, simulated


def test_the_report_words_each_figure_once(workflow):
    keys = {"partial_auc": {"sensitivity": 0.9}, "prevalence": 0.3, "decision_range": [0.3, 0.5], "lack_of_fit": False}
    settings = config("a + b + g", replicates=30, profile="clinical", bin_rows=True, **keys)
    page = words(workflow(settings, simulated(600), "html")[0].read("report/report.html").decode())
    assert "Its least gain in net benefit over the thresholds from 0.3 to 0.5 is" in page
    assert "The partial AUC is over sensitivity from 0.9 to 1" in page
    assert re.search(r"E90 0\.\d+ 0\.\d+ to 0\.\d+ corrected", page)
    assert "Precision in deployment" in page
    assert "The same as deployed" not in page
