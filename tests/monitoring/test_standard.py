"""The standard checks on outcomes, through the stages: what a schedule notices, and which batches add up."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from samples import config, simulated
from scipy.special import expit, logit

from fitreport import artifacts
from fitreport.cli import main
from fitreport.stored import history
from fitreport.stored.summary import RunSummary

MEASURES = ("auc", "observed_expected", "calibration_slope")
QUICK = {"lack_of_fit": False, "threshold": 0.4}


def of_outcomes(checks):
    return {each.measure: each for each in checks if each.standard and each.measure in MEASURES}


def decayed(n, seed, slope=1.0, shift=0.0):
    frame = simulated(n, seed)
    return frame.assign(y=1 * (np.random.default_rng([seed, 1]).random(n) < expit(slope * logit(frame.p) + shift)))


@pytest.fixture(scope="module")
def approved(approve):
    return approve(config(score="p", **QUICK), simulated(3000, 100))


@pytest.fixture
def month(analyse, approved, tmp_path, monkeypatch):
    """month(number, frame) runs one batch into the history, and gives its summary."""
    from fitreport.stages import tables

    review, seen = tables.review, []
    monkeypatch.setattr(tables, "review", lambda *given: seen.append(review(*given)) or seen[-1])

    def run(number, frame, **more):
        kept = {"score": "p", "baseline": approved, "history": str(tmp_path), "as_of": f"2026-{number:02}-28"}
        run.findings = analyse(config(**kept | QUICK | more), frame)[0]
        history.keep(tmp_path, seen[-1][1])
        return seen[-1][1]

    return run


def test_small_batches_add_up_to_a_pass_and_then_to_a_failure_with_its_date(month):
    own, frames = [{"measure": "sensitivity", "at_least": 0.67}], [simulated(100, at) for at in (11, 12, 13)]
    found = [of_outcomes(month(at, frame, checks=own).checks) for at, frame in enumerate(frames, 1)]
    first, last, rows = found[0]["observed_expected"], found[-1]["observed_expected"], pd.concat(frames)
    assert (first.verdict, last.verdict, last.batches) == ("inconclusive", "pass", 3)
    before = month.findings.monitoring.baseline.find("m", "observed_expected").before
    assert before + last.estimate == pytest.approx(rows.y.sum() / rows.p.sum(), abs=0.01)
    check = month.findings.monitoring.checks[0]
    assert (check.verdict, check.pooled.batches) == ("inconclusive", 3)
    assert check.pooled.estimate == pytest.approx((rows.p[rows.y == 1] > 0.4).mean(), abs=0.01)

    found = [of_outcomes(month(at, decayed(200, at, slope=0.3)).checks)["auc"] for at in (4, 5, 6)]
    assert (found[-1].verdict, found[-1].began, found[-1].batches) == ("fail", "2026-04-28", 3)
    awaiting = of_outcomes(month(7, simulated(200, 7).assign(y=None)).checks)["auc"]
    assert awaiting.verdict == "fail"
    assert "the latest 3 batches, and" in found[-1].reason
    assert "the latest 3 batches that could be judged, and" in awaiting.reason


def test_corrected_cumulative_and_new_models_do_not_add_up(month):
    def batches(*given, **more):
        month(*given, **more)
        return len(of_outcomes(month.findings.monitoring.checks)["auc"].steps)

    first, second = simulated(200, 1), simulated(200, 2)
    assert batches(1, first.assign(p=0.3)) == 1
    assert batches(1, first) == 1
    assert batches(2, second) == 2
    assert max(step.evidence for step in of_outcomes(month.findings.monitoring.checks)["auc"].steps) < 1
    assert batches(3, pd.concat([first, second, simulated(200, 3)])) == 1
    assert batches(4, simulated(200, 4).rename(columns={"p": "q"}), score="q") == 1


def test_a_record_that_names_no_series_takes_part_under_the_same_config(month, tmp_path):
    history.keep(tmp_path, replace(month(1, simulated(200, 1)), series={}, sketch="", verdicts=(), checks=()))
    month(2, simulated(200, 2))
    assert len(of_outcomes(month.findings.monitoring.checks)["auc"].steps) == 2


def test_an_apparent_baseline_is_shrunk_to_about_what_the_bootstrap_gives(approve, analyse):
    noise = {f"x{at}": np.random.default_rng(at).normal(size=700) for at in range(14)}
    frame, references = simulated(700, 50).assign(**noise), []
    for replicates in (0, 200):
        folder = approve(config(" + ".join(["a", *noise]), replicates=replicates, **QUICK), frame[:400])
        later = config(baseline=folder, **QUICK) | {"models": {"m": {"frozen": f"{folder}/models/m.json"}}}
        findings = analyse(later, frame[400:])[0]
        checks, since = of_outcomes(findings.monitoring.checks), findings.monitoring.baseline
        references.append([since.find("m", each).now - checks[each].estimate for each in MEASURES])
    assert references[1][2] < 0.85
    assert np.all(np.abs(np.subtract(*references)) < [0.015, 0.02, 0.06])


@pytest.mark.usefixtures("undrawn")
def test_a_dead_model_gives_status_3_and_a_line_for_each_failure(approved, tmp_path, capsys, without_snakemake):
    decayed(300, 1, slope=0).to_csv(tmp_path / "data.csv", index=False)
    settings = config(score="p", data={"path": "data.csv"}, baseline=approved, as_of="2026-01-28", **QUICK)
    settings["report"] = {"formats": ["html"], "sections": ["checks"]}

    def run(**more):
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings | more))
        status = main(["run", str(tmp_path / "config.yaml"), "--out", str(tmp_path / "out"), "--quiet"])
        return status, capsys.readouterr().err.splitlines()

    status, lines = run(checks=[{"measure": "calibration_slope", "at_least": 0.8}])
    table = pd.read_csv(tmp_path / "out/checks.csv")
    failed = table[table.verdict == "fail"]
    assert (status, len(lines), set(failed.batches)) == (3, len(failed), {1})
    assert lines[0].startswith("FAIL m, batch of 2026-01-28: calibration_slope is ")
    assert lines[1].startswith("FAIL m, batch of 2026-01-28: The AUC fell from 0.7")
    assert list(table.standard[table.measure == "calibration_slope"]) == [False]
    assert artifacts.from_json((tmp_path / "out/summary.json").read_text(), RunSummary).verdict == "fail"
    assert run(standard_checks=False) == (0, [])


@pytest.mark.parametrize("data", [{"weights": {"column": "w", "kind": "sampling"}}, {"cluster": "c"}])
def test_weights_and_clusters_widen_the_interval(month, data):
    rows = simulated(100, 1)
    frame = rows.loc[rows.index.repeat(4)].assign(c=np.arange(400) // 4, w=np.tile([1000, 1, 1, 1], 100))
    found, alone = (of_outcomes(month(1, given, data=keys).checks) for given, keys in ((frame, data), (rows, {})))
    for measure in MEASURES:
        widths = [each[measure].upper - each[measure].lower for each in (found, alone)]
        assert widths[0] == pytest.approx(widths[1], rel=0.2)


def test_a_tiny_batch_with_an_auc_of_1_passes_nothing_and_fails_nothing(month):
    frame = pd.DataFrame({"p": np.linspace(0.1, 0.8, 8), "y": [0] * 5 + [1] * 3})
    assert {each.verdict for each in of_outcomes(month(1, frame).checks).values()} == {"inconclusive"}


def test_earlier_batches_earn_no_pass_for_one_far_smaller_than_they_are(month):
    assert of_outcomes(month(1, simulated(2500, 21)).checks)["auc"].verdict == "pass"
    tiny = pd.DataFrame({"p": np.linspace(0.1, 0.8, 15), "y": [0] * 7 + [1, 0, 0, 1, 1, 1, 1, 1]})
    assert of_outcomes(month(2, tiny).checks)["auc"].verdict == "inconclusive"


def followed(frame):
    """Events fall evenly in the year, and a third of the rows are censored in it."""
    event, end = np.random.default_rng(len(frame)).random((2, len(frame)))
    time = np.where(frame.y == 1, event, 2)
    return frame.assign(t=np.minimum(time, 3 * end), y=1 * (frame.y == 1) * (time <= 3 * end))


@pytest.mark.parametrize(
    ("first", "data"),
    [
        ({"score": "p"}, {"follow_up": {"column": "t", "horizon": 1}}),
        ({"formula": "a + b + g", "cross_validation": {"folds": 3}}, {}),
        ({"formula": "a + b + g", "data": {"holdout": {"fraction": 0.5}}}, {}),
    ],
    ids=["censoring", "folds", "holdout"],
)
def test_a_sound_batch_fails_nothing_and_a_dead_one_fails_at_once(approve, analyse, first, data):
    prepared = followed if data else lambda frame: frame
    folder = approve(config(**{"data": data} | first | QUICK), prepared(simulated(1500, 100)))
    later = config(data=data, baseline=folder, **QUICK) | {"models": {"m": {"frozen": f"{folder}/models/m.json"}}}
    sound, dead = (
        of_outcomes(analyse(later, prepared(decayed(500, 1, slope)))[0].monitoring.checks) for slope in (1, 0)
    )
    assert [(each.batches, each.verdict != "fail") for each in sound.values()] == [(1, True)] * 3
    assert (dead["auc"].verdict, dead["calibration_slope"].verdict) == ("fail", "fail")


def test_scores_that_are_no_probabilities_get_the_check_on_the_auc_alone(approve, analyse):
    settings = config(score="a", **QUICK)
    findings = analyse(settings | {"baseline": approve(settings, simulated(500))}, simulated(200, 1).assign(a=7))[0]
    assert {name: each.verdict for name, each in of_outcomes(findings.monitoring.checks).items()} == {"auc": "fail"}


def test_calibration_that_is_mended_is_no_fault(approve, analyse):
    settings = config(score="p", **QUICK)
    findings = analyse(settings | {"baseline": approve(settings, decayed(2000, 1, 0.5, -1))}, simulated(2000, 2))[0]
    checks = of_outcomes(findings.monitoring.checks)
    assert min(checks[each].estimate for each in MEASURES[1:]) > 0.3
    assert "fail" not in {each.verdict for each in checks.values()}
