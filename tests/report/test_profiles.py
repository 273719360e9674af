import re
from typing import get_args

import pytest
from report.pages import MANIFEST, drawn, render, rows, settings, words

from fitreport.config.schema import Report, SectionKey
from fitreport.report import topics
from fitreport.report.profiles import PROFILES
from fitreport.report.view import View
from fitreport.stages import declarations as declared

FIT = {"m": {"formula": "x"}}
COSTS = {"false_positive": 1, "false_negative": 2}


@pytest.fixture(scope="module")
def fitted(analyse):
    return analyse(settings(FIT, costs=COSTS), rows(n=300))


def as_profile(found, name):
    findings, config = found
    return View(findings, config.model_copy(update={"profile": name}))


def test_no_profile_changes_a_number(workflow):
    tables = []
    for name in PROFILES:
        folder, _ = workflow(settings(FIT, costs=COSTS, profile=name), rows())
        files = folder.load(declared.FILES)
        tables.append([files[file] for file in ("measures.csv", "sweep.csv", "coefficients.csv", "summary.json")])
    assert all(each == tables[0] for each in tables)


@pytest.mark.parametrize(
    ("name", "first_measures", "first_section", "noun"),
    [
        ("general", ["AUC", "Brier score"], "data", "120 events"),
        ("teaching", ["Accuracy", "Cohen's kappa", "F1", "Matthews correlation"], "data", "120 events"),
        ("clinical", ["AUC (c-statistic)", "Observed over expected", "Calibration slope"], "data", "observation"),
        ("credit", ["Gini (accuracy ratio)", "KS statistic"], "discrimination", "120 defaults"),
        ("fraud", ["Average precision", "Precision", "Recall", "Lift"], "discrimination", "alerts for every 1,000"),
    ],
)
def test_a_profile_leads_with_its_own_measures_and_words(fitted, name, first_measures, first_section, noun):
    view = as_profile(fitted, name)
    first, second, *_ = sections = topics.build(view, MANIFEST)
    _, table = (block for block in first.blocks if block.kind == "table")
    assert [row[0].text for row in table.rows][: len(first_measures)] == first_measures
    assert second.key == first_section
    assert noun in " ".join(block.text for each in sections for block in each.blocks if block.kind == "paragraph")


def test_every_section_has_a_builder_and_only_the_extras_are_missing_from_a_profile(fitted):
    keys = set(get_args(SectionKey))
    whole = View(fitted[0], fitted[1].model_copy(update={"report": Report(sections=sorted(keys))}))
    # The rows have no follow-up, so that question does not apply.
    assert keys - {section.key for section in topics.from_findings(whole).values()} == {
        "provenance",
        "tripod",
        "follow_up",
    }
    assert all(keys - set(profile.sections) <= {"working", "tripod"} for profile in PROFILES.values())


@pytest.mark.parametrize("name", PROFILES)
def test_every_profile_renders_scores_that_are_no_probabilities_with_no_resamples(analyse, name):
    for models in ({"m": {"score": "x"}}, {"m": {"score": "x"}, "p": {"score": "s"}}):
        found = analyse(settings(models, replicates=0, profile=name), rows(n=30))
        # A profile only orders and labels the panels, so two are drawn for all.
        text = words(drawn(*found) if name in ("general", "fraud") else render(*found))
        assert "better than chance" in text
        assert not re.search(r"\b(nan|inf)\b", text)
