"""The TRIPOD+AI table follows the run, and points only to sections that hold what it says."""

import re
from pathlib import Path

import numpy as np
import pytest
from report.pages import MANIFEST, render, settings, words
from samples import simulated

from fitreport.report import topics
from fitreport.report.view import View

FIT = {"m": {"formula": "a + b"}}
SCORE = {"m": {"score": "p"}}
# The last letter of each item that has parts.
PARTS = {3: "c", 5: "b", 6: "c", 8: "c", 9: "c", 12: "g", 18: "f", 20: "c", 23: "b", 27: "c"}


class Report:
    def __init__(self, view):
        self.view, shown = view, topics.build(view, MANIFEST)
        [table] = (block for each in shown if each.key == "tripod" for block in each.blocks if block.kind == "table")
        cells = ([cell.text for cell in row] for row in table.rows)
        self.rows = {items: rest for items, _, *rest in cells}

    def status(self, item):
        return self.rows[item][0]

    def to_add(self, item):
        return self.rows[item][2].lower()


@pytest.fixture(scope="module")
def frame():
    rows = simulated(400)
    return rows.assign(site=rows.index % 8, gaps=rows.a.where(rows.index % 10 > 0), w=np.exp(rows.b / 4))


@pytest.fixture(scope="module")
def report(analyse, frame):
    def run(models=FIT, replicates=40, data=None, **more):
        config = settings(models, replicates, profile="clinical", **more)
        config["data"] |= data or {}
        return Report(View(*analyse(config, frame)))

    return run


def test_each_item_of_the_checklist_is_there_once(report):
    found = []
    for items in report(replicates=0).rows:
        for number, first, last in re.findall(r"(\d+)([a-g]?)–?([a-g]?)", items):
            letters = [chr(code) for code in range(ord(first), ord(last or first) + 1)] if first else [""]
            found += [number + letter for letter in letters]
    wanted = [f"{n}{letter}" for n in PARTS for letter in "abcdefg" if letter <= PARTS[n]]
    assert sorted(found) == sorted([*wanted, *(str(n) for n in range(1, 28) if n not in PARTS)])


def test_the_places_named_on_the_page_hold_what_is_claimed(report):
    made = report(data={"holdout": {"fraction": 0.3}}, subgroups=["g"], audit={"purpose": "Triage at the door"})
    markup = render(made.view.findings, made.view.config)
    texts = {}
    for number, title, body in re.findall(
        r'<h2><span class="number">(.*?)</span> (.*?)</h2>(.*?)</section>', markup, re.S
    ):
        texts[f"§{number}" if number.isdigit() else title] = words(body).lower()
    claims = {
        "3a–c": ["triage at the door"],
        "7": ["delimited text"],
        "10": ["riley"],
        "11": ["imputed", "all were used"],
        "12b": ["a + b"],
        "12c": ["logit", "bootstrap"],
        "15": ["above 0.5"],
        "16": ["random 30%"],
        "20b": ["median"],
        "21": ["120", "280"],
        "22": ["intercept", "odds ratio"],
        "23a": ["auc", "calibration slope", "net benefit", "by “g”"],
    }
    for item, phrases in claims.items():
        there = " ".join(texts[place] for place in made.rows[item][1].split(", "))
        assert [phrase for phrase in phrases if phrase not in there] == [], item
    assert made.status("23a") == made.status("16") == "answered"
    assert "not the official checklist" in texts["TRIPOD+AI"]


def test_items_for_development_or_for_evaluation_apply_to_that_alone(report):
    developed, evaluated = report(replicates=0), report(SCORE, 0)
    for item in ("9a", "12a", "12b", "12c", "15", "22", "27a–b"):
        assert evaluated.status(item) == "not applicable" != developed.status(item)
    for item in ("12g", "16", "20c"):
        assert (developed.status(item), evaluated.status(item)) == ("not applicable", "author must supply")


def test_a_threshold_tuned_for_a_supplied_score_must_be_reported(report):
    assert report(SCORE, 0, threshold="youden").status("15") == "in part"


def test_without_resamples_the_author_is_asked_for_validation_and_intervals(report):
    bare, resampled = report(replicates=0), report()
    for item, ask in (("12c", "internal validation"), ("23a", "intervals"), ("23a", "free of optimism")):
        assert ask in bare.to_add(item)
        assert ask not in resampled.to_add(item)


def test_a_score_that_is_no_probability_gets_no_credit_for_calibration(report):
    assert "calibration; net benefit" in report({"m": {"score": "a"}}, 0).to_add("23a")


def test_dropped_rows_leave_missing_data_answered_in_part(report):
    assert report(replicates=0).status("11") == "answered"
    assert report({"m": {"formula": "gaps"}}, 0).status("11") == "in part"


def test_resampling_clusters_is_not_passed_off_as_performance_by_cluster(report):
    resampled, split = (report(data={"cluster": "site"}, subgroups=columns) for columns in (["g"], ["site"]))
    assert "performance by cluster" in resampled.to_add("12d, 23b")
    assert "performance by cluster" not in split.to_add("12d, 23b")
    assert split.status("21") == "in part"


def test_weights_may_be_a_correction_for_imbalance(report):
    weighted = report(replicates=0, data={"weights": {"column": "w", "kind": "sampling"}})
    assert weighted.status("13") == "author must supply"
    assert "unweighted" in weighted.to_add("21")


def test_the_report_does_not_vouch_for_what_the_data_cannot_show(report):
    made = report({"m": {"formula": "gaps + b", "impute": "simple"}}, 0)
    assert made.status("13") == made.status("12d, 23b") == "author must supply"
    assert made.status("11") == "in part"


def test_what_a_section_left_out_would_have_held_falls_to_the_author(report):
    made = report(report={"sections": ["tripod", "calibration"]})
    assert {where for _, where, _ in made.rows.values()} == {"", "§1", "§2"}
    assert made.rows["23a"][:2] == ["in part", "§2"]
    assert made.to_add("23a").startswith("discrimination; net benefit")
    assert made.status("22") == made.status("11") == "author must supply"


def test_the_coefficients_of_several_models_are_found_in_the_section_on_the_models(report):
    assert report(FIT | {"small": {"formula": "a"}}, 0).rows["22"][1] == "§8, The equation"


def test_a_frozen_model_is_evaluated_and_its_coefficients_are_not_claimed(report, approve, frame):
    approved = approve(settings(FIT, 0), frame)
    [path] = Path(approved).glob("models/*.json")
    made = report({"m": {"frozen": str(path)}}, 0, baseline=approved)
    assert made.status("22") == "not applicable"
    assert "coefficients" in made.to_add("12g")
    assert made.status("20c") == made.status("20b") == "in part"
    assert "whether the baseline is the development data" in made.to_add("20c")


def test_the_formula_alone_does_not_say_how_predictors_were_handled(report):
    plain, curved = report(replicates=0), report({"m": {"formula": "ns(a, df=3) + g"}}, 0)
    without = report({"m": {"formula": "ns(a, df=3) + g"}}, 0, report={"sections": ["tripod", "model"]})
    assert plain.status("12b") == curved.status("12b") == "in part"
    for ask in ("knots", "reference level"):
        assert ask in without.to_add("12b")
        assert ask not in plain.to_add("12b") + curved.to_add("12b")


def test_a_fit_may_be_an_update_of_an_earlier_model(report):
    assert report({"m": {"formula": "log(p / (1 - p))"}}, 0).status("12f, 24") == "author must supply"
    assert report(SCORE, 0).status("12f, 24") == "not applicable"
