"""A model of several classes, held against its baseline and history."""

import json
from datetime import date

import numpy as np
import pytest
from samples import config, simulated
from three_classes import NAMES, class_config, class_rows, scaled

from fitreport.errors import InputError
from fitreport.monitoring.portfolio import standings
from fitreport.stages import declarations as declared
from fitreport.stored.baseline import load_summary
from fitreport.stored.record import Record

BEFORE, NOW = class_rows(5000, 1), class_rows(4000, 2)


@pytest.fixture(scope="module")
def baseline(approve):
    return approve(class_config(), BEFORE)


def failed(findings):
    return {(each.measure, each.class_name) for each in findings.monitoring.checks if each.verdict == "fail"}


def test_a_sound_batch_fails_nothing_and_its_probabilities_are_no_inputs(analyse, baseline):
    findings, _ = analyse(class_config(baseline=baseline, data={"classes": NAMES[::-1]}), NOW)
    assert not failed(findings)
    assert findings.verdicts["m"].drift.verdict == "pass"
    assert {(each.kind, each.class_name) for each in findings.monitoring.baseline.shifts} == {
        ("score", name) for name in NAMES
    }


def test_a_rare_class_that_is_no_longer_told_apart_fails(analyse, baseline):
    mixed = NOW.y.where(NOW.y != "rare", "a").mask(np.random.default_rng(0).random(len(NOW)) < 0.07, "rare")
    findings, _ = analyse(class_config(baseline=baseline), NOW.assign(y=mixed))
    assert ("auc", "rare") in failed(findings)
    assert findings.verdicts["m"].new_rows.failed_classes[0] == "rare"


def test_drift_in_one_class_shows_before_the_outcomes_are_in(analyse, baseline):
    findings, _ = analyse(class_config(baseline=baseline), scaled(NOW, "rare", 0.3).assign(y=None))
    assert failed(findings) == {("psi", "rare")}
    assert findings.verdicts["m"].drift.reason.startswith("The scores for “rare” drifted")


def test_labels_that_decay_fail(analyse, approve):
    def labelled(frame):
        return frame.assign(label=(frame[NAMES] / BEFORE[NAMES].mean()).idxmax(axis=1))

    model, now = {"predicted": "label"}, labelled(NOW)
    settings = class_config(model, baseline=approve(class_config(model), labelled(BEFORE)))
    findings, _ = analyse(settings, now.assign(label=now.label.to_numpy()[::-1]))
    assert failed(findings) == {("auc", name) for name in NAMES}


def test_a_baseline_of_another_outcome_type_or_scale_is_refused(analyse, approve, baseline):
    with pytest.raises(InputError, match="The baseline is of a yes/no outcome, but this run is of the classes"):
        analyse(class_config(baseline=approve(config(score="p"), simulated())), NOW[:300])
    with pytest.raises(InputError, match="but this run is of a yes/no outcome"):
        analyse(config(score="p", baseline=baseline), simulated())
    other = class_config({"predicted": "z"}, {"classes": ["a", "b", "c"]}, baseline=baseline)
    rows = NOW[:300].replace({"y": {"rare": "c"}})
    with pytest.raises(InputError, match="'a', 'b' and 'rare', but this run is of the classes 'a', 'b' and 'c'"):
        analyse(other, rows.assign(z=rows.y.to_numpy()[::-1]))


def test_the_summary_has_its_own_format_and_the_portfolio_reads_the_auc_of_all_classes(workflow):
    text = workflow(class_config(as_of="2026-01-31"), NOW[:500])[0].load(declared.FILES)["summary.json"]
    assert (json.loads(text)["format"], json.loads(text)["classes"]) == (3, NAMES)
    summary = load_summary(text.encode(), "summary.json")
    aucs = {each.class_name: each.estimate for each in summary.models["m"] if each.measure == "auc"}
    [standing] = standings("history", [Record(summary, None, "")], date(2026, 2, 1))
    assert (set(aucs), standing.auc.estimate) == ({"", *NAMES}, aucs[""])
    assert np.isnan(standing.observed_expected.estimate)


def test_small_batches_add_up_class_by_class(approve, analyse, baseline, tmp_path):
    def batch(month):
        settings = class_config(baseline=baseline, history=str(tmp_path / "history"), as_of=f"2026-0{month}-28")
        return settings, scaled(class_rows(400, 10 + month), "rare", 0.55)

    for month in (1, 2, 3):
        approve(*batch(month))
    checks = analyse(*batch(4))[0].monitoring.checks
    [found] = [each for each in checks if (each.measure, each.class_name) == ("observed_expected", "rare")]
    assert (found.verdict, found.batches > 1) == ("fail", True)
    assert found.reason.startswith("Observed over expected for “rare” rose")
