import numpy as np
import pytest
from samples import config, simulated

import fitreport
from fitreport.stages import declarations as declared


def test_bin_rows_keeps_tiny_groups_and_row_numbers_out_of_the_report_and_in_the_tables(workflow):
    frame = simulated(100)
    frame.loc[0, ["g", "y", "p"]] = "lone", 1, 0.0
    folder, _ = workflow(config(score="p", subgroups=["g"], bin_rows=True), frame, "sharing")
    own, attached = folder.load(declared.FILES), folder.load(declared.ATTACHMENTS)
    for telltale in ("g=lone", "in row 1"):
        assert telltale in own["measures.csv"]
        assert telltale not in attached["measures.csv"]
    assert "g=lone" in own["summary.json"]


def test_bin_rows_takes_a_predictor_that_differs_only_in_its_last_digit(workflow):
    frame = simulated(100)
    frame["a"] = np.where(frame.a > 0, 0.1 + 0.2, 0.3)
    folder, _ = workflow(config(formula="a", bin_rows=True), frame, "html")
    assert folder.load(declared.SHOWN).models[0].summary.curve.marks_cases.sum() == 100


@pytest.mark.parametrize("bin_rows", ["report", True])
def test_only_bin_rows_true_keeps_them_out_of_the_published_tables_too(workflow, bin_rows):
    frame = simulated(100)
    frame.loc[0, "g"] = "lone"
    folder, _ = workflow(config(score="p", subgroups=["g"], bin_rows=bin_rows), frame, "sharing")
    published = folder.load(declared.FILES) | folder.load(declared.BINNED_FILES)
    assert ["g=lone" in published[name] for name in ("measures.csv", "summary.json")] == [bin_rows == "report"] * 2


def test_a_table_of_only_small_groups_is_published_empty_and_tables_gives_the_same(workflow):
    frame = simulated(100).assign(g=["lone"] * 3 + ["u"] * 97)
    settings = config(score="p", fairness={"g": "u"}, threshold=0.5, bin_rows=True)
    folder, _ = workflow(settings, frame, "sharing")
    whole = folder.load(declared.FILES)
    published = {name: text for name, text in (whole | folder.load(declared.BINNED_FILES)).items() if ".csv" in name}
    assert "g=lone" in whole["gaps.csv"]
    assert published["gaps.csv"].splitlines() == whole["gaps.csv"].splitlines()[:1]
    rows = {f"{name}.csv": len(table) for name, table in fitreport.tables(settings, frame).items()}
    assert rows == {name: len(text.splitlines()) - 1 for name, text in published.items()}
