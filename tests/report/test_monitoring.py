"""What the report says of checks, the baseline, the history and frozen models."""

import re
from dataclasses import replace
from datetime import date, timedelta
from math import nan
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from report.pages import drawn, settings, words

from fitreport.evaluation.since_baseline import Change
from fitreport.monitoring.checks import CheckResult, Pooled, Step
from fitreport.report.profiles import PROFILES
from fitreport.report.renderers.svg import draw_all, paintings, style, to_svg
from fitreport.report.topics.baseline import answer as baseline_answer
from fitreport.report.topics.baseline import section as baseline_section
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.checks import section as checks_section
from fitreport.report.topics.history import section as history_section
from fitreport.report.topics.history import trends
from fitreport.report.topics.summary import section as summary_section
from fitreport.report.topics.summary import terminal
from fitreport.report.view import View

LIMITS = [
    {"measure": "auc", "at_least": 0.5},
    {"measure": "auc", "worse_than_baseline_by_at_most": 0.03},
    {"measure": "observed_expected", "at_least": 0.8, "at_most": 1.25},
]


def batch(seed, slope=2.0, drifted=0.0, n=800):
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, n))
    return pd.DataFrame({"y": (random.random(n) < 1 / (1 + np.exp(1 - slope * x))) * 1, "x": x, "z": z + drifted})


@pytest.fixture(scope="module")
def approved(approve):
    config = settings({"m": {"formula": "x + z"}}, replicates=0, threshold=0.3, as_of="2024-01-31")
    return Path(approve(config, batch(1)))


@pytest.fixture(scope="module")
def later(analyse, approved, tmp_path_factory):
    def run(frame, model=None, **more):
        models = {"m": {"frozen": str(approved / "models/m.json"), **(model or {})}}
        kept = {"baseline": str(approved), "history": str(tmp_path_factory.mktemp("history")), "as_of": "2024-06-30"}
        return View(*analyse(settings(models, replicates=0, **kept, **more), frame))

    return run


@pytest.fixture(scope="module")
def decayed(later):
    view = later(batch(2, slope=0.6, drifted=1), checks=LIMITS)
    return with_monitoring(view, checks=tuple(check for check in view.checks if not check.standard))


@pytest.fixture(scope="module")
def text(decayed):
    return words(drawn(decayed.findings, decayed.config))


def with_monitoring(view, **fields):
    return View(replace(view.findings, monitoring=replace(view.findings.monitoring, **fields)), view.config)


def result(verdict, **fields):
    figures = {"at_least": 0.7, "estimate": 0.72, "lower": 0.65, "upper": 0.79} | fields
    return CheckResult(**{"model": "m", "measure": "auc", "rule": "", "verdict": verdict} | figures)


def on_inputs(verdict, number):
    return [result(verdict, measure="psi", column=f"x{n}", standard=True, reason=f"x{n} moved.") for n in range(number)]


def test_a_failed_check_opens_the_report_with_the_date_of_the_batch(decayed, text):
    opening, table = summary_section.build(decayed).blocks[0], checks_section.up_front(decayed)
    assert opening.style == "alarm"
    assert opening.lead.startswith("The model failed a check: the AUC.")
    name, verdict, *_ = table.rows[0]
    assert (name.text, name.under, verdict.text) == ("AUC", "change since the baseline", "✗\u00a0Fail")
    assert "batch of 2024-06-30" in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_run_with_nothing_to_monitor_has_no_batch_date(analyse):
    assert View(*analyse(settings({"m": {"score": "x"}}, replicates=0), batch(1))).batch_date == ""


def test_the_last_lines_give_the_verdicts_and_what_would_settle_an_open_one(decayed):
    view = with_monitoring(decayed, checks=(result("pass"), result("inconclusive", more_events=1200)))
    overall, worst, best = terminal.lines(view.findings, view.config)[-3:]
    assert overall == "Of 2 checks, 1 was inconclusive and 1 passed."
    assert worst.split()[0] == "INCONCLUSIVE"
    assert worst.endswith("must be at least 0.7; about 1,200 more events would settle it")
    assert best.split()[0] == "PASS"


def test_of_many_checks_page_one_shows_the_worst_and_a_later_table_all(decayed):
    view = with_monitoring(decayed, checks=(*[result("pass")] * 11, result("fail")))
    table = checks_section.up_front(view)
    assert [row[1].tone for row in table.rows] == ["fail", *["pass"] * 4]
    assert "Of the rest, 7 passed" in table.caption
    assert len(checks_section.build(view).blocks[0].rows) == 12
    assert not checks_section.build(decayed).blocks


@pytest.mark.parametrize(
    ("verdict", "standard", "when_inconclusive", "exits_with_3"),
    [
        ("fail", True, "warn", True),
        ("inconclusive", False, "fail", True),
        ("inconclusive", True, "fail", False),
        ("inconclusive", False, "warn", False),
        ("pass", True, "fail", False),
    ],
)
def test_the_headline_names_a_check_just_when_the_run_exits_with_3(
    decayed, verdict, standard, when_inconclusive, exits_with_3
):
    view = with_monitoring(decayed, checks=(result(verdict, standard=standard, reason="It fell."),))
    view = View(view.findings, view.config.model_copy(update={"when_inconclusive": when_inconclusive}))
    assert ("the AUC" in summary_section.build(view).blocks[0].lead) == exits_with_3


def test_a_standard_failure_comes_first_and_in_full_and_dozens_that_pass_take_a_line(decayed):
    fell = result("fail", standard=True, reason="The AUC fell over the latest 3 batches.")
    view = with_monitoring(decayed, checks=(*on_inputs("pass", 40), fell))
    opening, failure, rest = checks_section.build(view).blocks
    assert opening.lead == "1 of the 41 standard checks failed."
    assert failure.text == fell.reason
    assert rest.text.startswith("Passed: drift in the inputs.")
    assert checks_section.up_front(view) is None
    assert fell.reason in [getattr(block, "text", "") for block in summary_section.build(view).blocks]
    assert [line.split()[0] for line in checks_answer.lines(view)] == ["Of", "FAIL"]


def test_a_stuck_input_comes_before_the_fall_that_it_causes_and_no_change_to_the_model_is_advised(decayed):
    fell = result("fail", standard=True, reason="The AUC fell.")
    stuck = replace(fell, measure="stuck_share", column="x", reason="It is stuck.")
    opening, *blocks = summary_section.build(with_monitoring(decayed, checks=(fell, stuck))).blocks
    assert opening.lead.startswith("The model failed 2 checks: a stuck value in “x” and the AUC.")
    notices = [block for block in blocks if block.kind == "notice"]
    assert [each.text for each in notices[:2]] == [stuck.reason, fell.reason]
    assert {each.label for each in notices[2:]} - {"Warning", "Caution", "Note", "Drift"} == {"Mend the feed"}


def test_dozens_of_failures_are_counted(decayed):
    view = with_monitoring(decayed, checks=tuple(on_inputs("fail", 40)))
    assert "failed 40 checks: drift in 40 inputs." in summary_section.build(view).blocks[0].lead
    assert checks_section.build(view).blocks[-2].label == "32 more failed"


def test_an_open_check_says_what_the_pooled_batches_show_and_a_breach_reaches_page_one(decayed):
    pooled = Pooled(batches=6, estimate=0.66, lower=0.63, upper=0.69, verdict="fail")
    view = with_monitoring(decayed, checks=(result("inconclusive", pooled=pooled),))
    said = "latest 6 batches together give 0.660 (0.630 to 0.690), which breaks the limit"
    assert said in checks_section.up_front(view).notes[0][1]
    assert checks_answer.lines(view)[-1].endswith(said)
    assert any(said in getattr(block, "text", "") for block in summary_section.build(view).blocks)


@pytest.mark.parametrize("batches", [2, 24, 240])
def test_the_evidence_is_drawn_against_the_alarm_limit_with_the_batch_where_it_began(decayed, batches):
    days = [date(2024, 6, 30) - timedelta(weeks=weeks) for weeks in reversed(range(batches))]
    steps = tuple(Step(str(day), value) for day, value in zip(days, np.geomspace(0.01, 300, batches), strict=True))
    began = days[batches // 2]
    view = with_monitoring(decayed, checks=(result("fail", standard=True, steps=steps, began=str(began)),))
    with style():
        axes = paintings(view)["evidence-1"]()
        labels = set(ElementTree.fromstring(to_svg(axes)).itertext())
    curve, _ring, limit, onset = axes.lines
    assert list(curve.get_ydata()) == [min(step.evidence, 4) for step in steps]
    assert (limit.get_ydata()[0], onset.get_xdata()[0]) == (1, began.toordinal())
    assert labels >= {"alarm limit", f"likely began {began}", "≥ 4"}


def test_an_end_that_just_misses_a_limit_is_not_rounded_onto_it(decayed):
    assert checks_answer.figures(decayed, result("inconclusive", lower=0.69996))[1] == "0.69996 to 0.79000"


@pytest.mark.parametrize(
    ("measure", "lower", "upper", "reading"),
    [
        ("auc", -0.2, -0.1, "worse"),
        ("brier", -0.2, -0.1, "better"),
        ("observed_expected", 0.1, 0.2, "higher"),
        ("auc", -0.2, 0.01, "unclear"),
        ("auc", nan, nan, ""),
    ],
)
def test_a_change_is_read_by_its_interval_and_the_direction_of_its_measure(measure, lower, upper, reading):
    figures = {"now": 0.5, "before": 0.6, "change": -0.1, "lower": lower, "upper": upper}
    assert (
        baseline_answer.reading(Change(model="m", measure=measure, basis="external", baseline_basis="", **figures))
        == reading
    )


def test_decay_and_the_predictor_that_moved_are_named(text):
    assert "Clearly worse: AUC" in text
    assert re.search(r"more shift than chance would usually give in [^.]*“z”", text)
    assert not re.search(r"more shift than chance would usually give in [^.]*“x”", text)
    assert "Rows with no outcome yet count toward these shifts" in text
    assert "the baseline's figures are apparent ones" in text


def test_a_frozen_model_is_said_to_be_fitted_earlier_and_to_bring_its_threshold(decayed, text):
    assert f"fitted earlier to 800 cases with {batch(1).y.sum()} events. Nothing was refitted" in text
    assert "above 0.3, the threshold that came with the model" in text
    assert "in the column" not in text
    assert not baseline_section.threshold_change(decayed, decayed.models[0])


def test_only_the_models_own_entry_overrides_a_frozen_threshold(later):
    general, own = later(batch(3), threshold=0.6), later(batch(3), {"threshold": 0.6})
    assert general.models[0].description.own_threshold == "kept"
    assert general.models[0].chosen.threshold == 0.3
    assert own.models[0].description.own_threshold == "overridden"
    assert "was 0.3 in the baseline and is 0.6 today" in baseline_section.threshold_change(own, own.models[0])


def test_a_limit_on_the_loss_is_drawn_at_the_baseline_less_the_allowance(decayed):
    limits = {limit.label: limit.value for limit in trends.every_trend(decayed)[0].limits}
    before = baseline_answer.find(decayed, "m", "auc").before
    assert limits == {"baseline − 0.03": pytest.approx(before - 0.03), "at least 0.5": 0.5}


def test_a_history_of_one_batch_claims_no_trend(text):
    assert "The history holds no batch before this one, of 2024-06-30" in text


def test_a_long_history_with_gaps_keeps_a_short_table_and_few_dates_on_its_axis(decayed):
    [own] = decayed.history
    days = (date(2024, 6, 30) - timedelta(weeks=weeks) for weeks in range(99, 0, -1))
    earlier = [replace(own, as_of=str(day), models=own.models if n % 7 else {}) for n, day in enumerate(days)]
    view = with_monitoring(decayed, history=(*earlier, own))
    opening, _, table = history_section.build(view).blocks
    assert "100 batches" in opening.text
    assert "A gap is a run that lacks the model" in opening.text
    assert len(table.rows) == history_section.MOST_ROWS
    assert [cell.text for cell in table.rows[-2][3:5]] == ["", ""]
    labels = ElementTree.fromstring(draw_all(view.findings, view.config)["history-1"]).itertext()
    assert 2 <= sum(bool(re.fullmatch(r"\d{4}-\d\d-\d\d", label)) for label in labels) <= 4


def test_without_checks_the_history_follows_the_headline_measures(decayed):
    found = trends.every_trend(with_monitoring(decayed, checks=()))
    assert [(trend.measure, trend.limits) for trend in found] == [(name, ()) for name in PROFILES["general"].followed]
