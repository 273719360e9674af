from report.pages import page, rows, settings

from fitreport.evaluation.comparison import SMALLEST_P


def test_a_p_value_is_called_a_floor_only_where_the_resamples_gave_it(analyse):
    models = {"good": {"formula": "x"}, "noise": {"formula": "z"}, "both": {"formula": "x + z"}}
    findings, _ = analyse(settings(models), rows(n=400).assign(z=lambda table: table.index % 7))
    floors = [row for pair in findings.comparisons for row in pair.differences if row.note == SMALLEST_P]
    assert {(row.method, row.p_value) for row in floors} == {("paired bootstrap percentile", 2 / 41)}


def test_the_report_notes_the_floor_only_beside_a_p_value_that_it_shows(analyse):
    frame = rows(n=400).assign(z=lambda table: table.index % 7)
    for other, is_noted in (("x", True), ("x + z", False)):
        found = analyse(settings({"noise": {"formula": "z"}, "other": {"formula": other}}), frame)
        assert (SMALLEST_P in page(*found)) is is_noted


def test_mcnemars_p_value_is_never_called_a_floor(analyse):
    models = {"right": {"score": "x"}, "wrong": {"score": "x", "direction": "lower"}}
    findings, _ = analyse(settings(models, threshold=0.7), rows(n=400))
    exact = [row for row in findings.comparisons[0].differences if "McNemar" in row.method]
    assert {row.note for row in exact} == {""}
