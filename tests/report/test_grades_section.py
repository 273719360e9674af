import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from report.pages import page, render, settings, words

from fitreport.cli import main
from fitreport.report.renderers.svg import draw_all
from fitreport.report.topics.grades import answer as grades
from fitreport.report.topics.grades.section import build
from fitreport.report.view import View
from fitreport.stages import declarations as declared

SOUND = [("A", 0.01, 200, 2), ("B", 0.05, 200, 9)]
FAILING = [*SOUND, ("C", 0.1, 100, 30)]


def book(*parts):
    rows = [(label, p, int(case < events)) for label, p, cases, events in parts for case in range(cases)]
    return pd.DataFrame(rows, columns=["rating", "s", "y"]).assign(points=lambda frame: 1000 * frame.s)


def credit(*models, **more):
    return settings(*models, replicates=0, **{"profile": "credit", "grades": {"column": "rating"}} | more)


def section_text(view):
    blocks = (getattr(block, "block", block) for block in build(view).blocks)
    return " ".join(getattr(block, "text", "") or block.caption for block in blocks)


def test_the_finding_names_the_grade_that_fails(analyse):
    assert grades.finding(View(*analyse(credit(), book(*FAILING)))).startswith(
        "On these rows, the PD is too low in 1 of the 3 grades (“C”), even allowing for their number. "
        "All grades together had 41 defaults against 22.0 expected, more than chance explains"
    )


def test_a_grade_that_fails_only_when_taken_alone_is_watched_and_not_condemned(analyse):
    view = View(*analyse(credit(), book(*SOUND, ("C", 0.1, 100, 16))))
    assert "none of the 3 grades is shown to have too low a PD" in grades.finding(view)
    assert "an excess that chance could explain" in grades.finding(view)
    assert "the Jeffreys test rejects 1 of 3" in section_text(view)


def test_a_failure_that_rests_on_one_default_says_so(analyse):
    view = View(*analyse(credit(), book(*SOUND, ("AAA", 0.0001, 10, 1))))
    assert "(“AAA”), even allowing for their number, though that rests on 1 default." in grades.finding(view)


def test_each_of_several_models_gets_its_own_verdict(analyse):
    models = {"m": {"score": "s"}, "wary": {"score": "t"}, "fit": {"formula": "s"}, "card": {"score": "points"}}
    view = View(*analyse(credit(models), book(*FAILING).eval("t = 3 * s")))
    _, own, wary, fit = grades.finding(view).split("For “")
    assert own.startswith("m”: On these rows, the PD is too low in 1 of the 3 grades (“C”)")
    assert "more than chance explains" in own
    assert wary.startswith("wary”: On these rows, none of the 3 grades is shown to have too low a PD")
    assert fit.startswith("fit”: The test by grade is not valid evidence here")
    assert section_text(view).count("rates by grade, for") == 3
    assert "“card” gives no probability" in section_text(view)


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        (credit({"m": {"score": "points"}}), "gives no probability"),
        (credit(data={"outcome": "y", "cluster": "firm"}), "these rows come in clusters"),
    ],
)
def test_with_no_test_there_is_no_finding_and_the_section_says_why(analyse, config, reason):
    findings, checked = analyse(config, book(*FAILING).assign(firm=lambda frame: frame.index % 40))
    assert grades.finding(View(findings, checked)) == ""
    assert reason in words(render(findings, checked))


def test_a_long_table_keeps_the_small_grade_that_fails(analyse):
    view = View(*analyse(credit(), book(*((f"G{i}", 0.1, 20, 2) for i in range(45)), ("bad", 0.2, 9, 9))))
    [table] = [block for block in build(view).blocks if block.kind == "table"]
    assert [row[0].text for row in table.rows[29:]] == ["bad", "All grades"]
    assert "Of 46 grades, 30 are shown" in table.caption


def test_a_label_stays_text_and_certain_probabilities_can_be_drawn(analyse):
    certain = credit()
    next(iter(certain["models"].values()))["probability"] = True
    findings, config = analyse(certain, book(("<i>$x$", 0, 50, 3), ("safe", 0, 50, 0), ("lost", 1, 9, 9)))
    figures = draw_all(findings, config)
    markup = render(findings, config, figures)
    assert "<i>" not in markup
    assert "<i>$x$ 50 3 0%" in words(markup)
    assert "<i>$x$" in [node.text for node in ElementTree.fromstring(figures["grades"]).iter()]


def test_a_small_grade_is_counted_but_not_named_when_rows_are_binned(analyse):
    findings, config = analyse(credit(bin_rows=True), book(*SOUND, ("lighthouse", 0.001, 3, 3)))
    assert "too low in 1 of the 3 grades, even" in grades.finding(View(findings, config))
    assert "lighthouse" not in page(findings, config)


def test_binning_withholds_the_label_of_a_grade_with_no_held_out_rows(workflow):
    frame = pd.concat([book(*SOUND, ("lighthouse", 0.1, 1, 0)).assign(part="a"), book(*SOUND).assign(part="b")])
    data = {"outcome": "y", "holdout": {"column": "part", "value": "b"}}
    for bin_rows in (False, True):
        folder, _ = workflow(credit(data=data, bin_rows=bin_rows), frame, "sharing")
        assert ("lighthouse" in folder.load(declared.ATTACHMENTS)["grades.csv"]) != bin_rows


@pytest.mark.usefixtures("without_snakemake", "undrawn")
def test_the_table_is_published_verified_and_exported_without_its_small_grades(tmp_path, capsys):
    book(*SOUND, ("=lighthouse", 0.1, 3, 1)).to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "config.yaml").write_text(json.dumps(credit(report={"sections": ["grades"]})))
    out, shared = tmp_path / "out", tmp_path / "copy"
    assert main(["run", str(tmp_path / "config.yaml"), "--out", str(out), "--quiet"]) == 0
    assert list(pd.read_csv(out / "grades.csv").grade[:3]) == ["A", "B", "'=lighthouse"]
    assert main(["export", str(out), str(shared)]) == 0
    assert list(pd.read_csv(shared / "grades.csv").cases) == [200, 403]
    assert not [path for path in shared.rglob("*.*") if b"lighthouse" in path.read_bytes()]
    (out / "grades.csv").write_text((out / "grades.csv").read_text().replace(",B,200,9,", ",B,200,8,"))
    assert main(["verify", str(out), "--recompute"]) == 3
    assert "events is 8, recomputed 9" in "".join(capsys.readouterr())
