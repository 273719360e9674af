"""A run is held only against files of the same event, and only with the model that was approved."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from samples import config, simulated

from fitreport import InputError
from fitreport.runner.analysis import Analysis
from fitreport.stored.record import KEYS_BEFORE_CHECKSUMS

FIRST_RELEASE = Path(__file__).parents[1] / "stored/format-1"
FRAME = simulated(200).assign(y=lambda frame: frame.y.map({0: "paid", 1: "lost"}))


def warnings(findings):
    return " ".join(alert.text for alert in findings.monitoring.alerts if alert.severity == "grave")


def frozen_config(file, baseline=None, **data):
    return {"data": data, "models": {"m": {"frozen": str(file)}}, "bootstrap": {"replicates": 0}, "baseline": baseline}


@pytest.fixture(scope="module")
def approved(approve):
    return approve(config("a", data={"positive": "lost"}), FRAME)


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(FIRST_RELEASE, tmp_path / "stored")


@pytest.mark.parametrize("outcome", ["y", "Y", "status"])
def test_a_baseline_of_the_opposite_event_is_refused(approved, analyse, outcome):
    later = config("a", data={"outcome": outcome, "positive": "PAID"}, baseline=approved)
    with pytest.raises(InputError, match="baseline takes 'lost' for an event, but in this run the event is 'paid'"):
        analyse(later, FRAME.rename(columns={"y": outcome}))


def test_the_first_releases_baseline_is_known_by_its_manifest(copied, analyse):
    frame = pd.read_csv(copied / "data.csv").assign(y=lambda frame: frame.y.map({0: "no", 1: "yes"}))
    later = config("a", threshold="youden", baseline=str(copied / "approved"))
    assert "event" not in warnings(analyse(later | {"data": {"outcome": "y", "positive": "yes"}}, frame)[0])
    with pytest.raises(InputError, match="baseline takes '1' for an event"):
        analyse(later | {"data": {"outcome": "y", "positive": "no"}}, frame)


def test_a_history_of_the_opposite_event_is_refused_or_suspected_by_its_rate(approve, analyse, tmp_path):
    frame = simulated().assign(y=lambda frame: 1 * (frame.a > 1))
    approve(config(score="b", history=str(tmp_path), as_of="2024-01-31"), frame)
    [path] = tmp_path.iterdir()
    later = config(score="b", history=str(tmp_path), as_of="2024-02-29", data={"positive": 0})
    with pytest.raises(InputError, match=f"{path.name}, takes '1' for an event"):
        analyse(later, frame[1:])
    record = json.loads(path.read_text())
    path.write_text(json.dumps({key: record[key] for key in KEYS_BEFORE_CHECKSUMS - {"positive", "negative"}}))
    assert "may be of the opposite event" in warnings(analyse(later, frame[1:])[0])


def test_a_frozen_model_keeps_its_event_whatever_the_case_of_the_outcomes_name(approve, analyse):
    frame = simulated(200)
    model = Path(approve(config("a", data={"positive": 0}), frame), "models/m.json")
    findings, _ = analyse(frozen_config(model, outcome="Y"), frame.rename(columns={"y": "Y"}))
    assert findings.data.events == (frame.y == 0).sum()
    renamed, _ = analyse(frozen_config(model, outcome="z"), frame.rename(columns={"y": "z"}))
    assert "predicts '0' in 'y', but the event here is '1' in 'z'" in warnings(renamed)


@pytest.mark.parametrize("keys", [{"negative": 1}, {"positive": "no", "outcome": "Y"}])
def test_a_config_may_not_reverse_a_frozen_model_in_other_words(keys):
    with pytest.raises(InputError, match="contradicts the frozen model"):
        Analysis.load(frozen_config(FIRST_RELEASE / "approved/models/m.json", path="data.csv", **keys))


@pytest.mark.parametrize("name", ["m.json", "other.json"])
def test_an_edited_model_is_refused_beside_its_manifest(copied, name):
    models = copied / "approved/models"
    (models / name).write_text(json.dumps(json.loads((models / "m.json").read_text()) | {"threshold": 0.01}))
    (copied / "approved/summary.json").unlink()
    with pytest.raises(InputError, match=r"does not match .*manifest\.json"):
        Analysis.load(frozen_config(models / name, path="data.csv"))


def test_a_copy_elsewhere_works_and_is_warned_of_once_it_differs_from_the_baselines(approved, analyse, tmp_path):
    text, path = Path(approved, "models/m.json").read_text(), tmp_path / "models/m.json"
    path.parent.mkdir()
    (tmp_path / "manifest.json").write_text('{"name": "another program"}')
    path.write_text(text, newline="\r\n")
    assert not analyse(frozen_config(path, approved), FRAME)[0].monitoring.alerts
    path.write_text(json.dumps(json.loads(text) | {"threshold": 0.01}))
    assert "not that of the baseline's model 'm'" in warnings(analyse(frozen_config(path, approved), FRAME)[0])


@pytest.mark.parametrize("keys", [{"baseline": "~approved"}, {"models": {"m": {"frozen": "~m.json"}}}])
def test_a_name_that_starts_with_a_tilde_is_a_name(keys):
    with pytest.raises(InputError, match=r"Cannot read .*~"):
        Analysis.load(config("a", data={"path": "~loans.csv"}) | keys)
