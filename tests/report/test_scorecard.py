"""Page one's marks and steps, on data with a planted fault and on data with none."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from report.pages import render, settings
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from fitreport.estimates import Alert
from fitreport.report.blocks import CONFIG_KEY
from fitreport.report.topics.decisions import answer as decisions_answer
from fitreport.report.topics.summary import keys, scorecard, section
from fitreport.report.topics.summary.headline import headline
from fitreport.report.topics.summary.steps import steps
from fitreport.report.view import View

RANDOM = np.random.default_rng(5)
X, NOISE, SITE = RANDOM.normal(size=3000), RANDOM.normal(size=(3000, 30)), np.arange(3000) % 2
DRAW = RANDOM.random(3000)
FRAME = pd.DataFrame(NOISE).add_prefix("n").assign(x=X, site=SITE, y=expit(1.5 * X) > DRAW, p=expit(1.5 * X))
FIT, SCORE = {"m": {"formula": "x"}}, {"m": {"score": "p"}}
COSTS = {"false_positive": 1, "false_negative": 1}
OVERFITTED = {"m": {"formula": "x + " + " + ".join(f"n{k}" for k in range(30))}}
# By the question that must fail: the config, the rows, and words of the step that answers it.
FAULTS = {
    "Does it rank?": (settings({"m": {"score": "n0"}}), FRAME, "stronger predictors"),
    "Are its probabilities right?": (settings(SCORE), FRAME.assign(p=FRAME.p / 2), "Recalibrate them"),
    "Does it fit?": (settings(FIT), FRAME.assign(y=expit(X + X**2 - 1) > DRAW), "Mend the fit"),
    "Is it worth using?": (
        settings(FIT, costs=COSTS | {"false_negative": 12}, threshold=0.5),
        FRAME,
        "the cost per case would be",
    ),
    "Does it hold on new rows?": (settings(OVERFITTED, cross_validation={"repeats": 1}), FRAME[:200], "fewer terms"),
    "Is it alike across groups?": (
        settings(SCORE, subgroups=["site"]),
        FRAME.assign(y=expit(1.5 * X + 2 * SITE - 1) > DRAW),
        "fare differently",
    ),
}


def marks(view):
    return {row.question: row.mark for row in scorecard.rows(view)}


def test_a_right_model_passes_what_was_examined_and_nothing_else(analyse):
    view = View(*analyse(settings(FIT, costs=COSTS), FRAME))
    assert list(marks(view).values()) == ["pass"] * 6 + ["not_examined"] * 2
    assert not steps(view)
    assert section.build(view).blocks[0].lead == "The model passes on 6 of 8 questions; 2 were not examined."


def test_no_verdict_but_a_pass_leaves_the_headline_approving_or_its_reason_off_page_one(analyse):
    findings, config = analyse(settings(SCORE, replicates=0), FRAME[:300])
    found = findings.verdicts["m"]
    passed = replace(found, **{name: replace(each, verdict="pass") for name, each in found.by_question.items()})
    assert headline(View(replace(findings, verdicts={"m": passed}), config)) == "The score passes on all 8 questions."
    for name, answer in [*product(passed.by_question, ("fail", "inconclusive")), ("data", "not_examined")]:
        changed = replace(getattr(passed, name), verdict=answer, reason="It is so. Set `this`.")
        view = View(replace(findings, verdicts={"m": replace(passed, **{name: changed})}), config)
        assert "passes" not in headline(view)
        assert [row.reason for row in scorecard.rows(view) if row.mark == answer] == ["It is so."]
        assert bool(steps(view)) or answer != "fail"


@pytest.mark.parametrize("question", FAULTS)
def test_a_planted_fault_fails_its_question_turns_the_verdict_and_gets_a_step(analyse, question):
    config, frame, step = FAULTS[question]
    view = View(*analyse(config, frame))
    assert marks(view)[question] == "fail"
    blocks = section.build(view).blocks
    assert blocks[0].lead == "Do not use the score." or "to settle before use" in blocks[0].lead
    assert blocks[0].style == "alarm"
    page_one = blocks[: [block.kind for block in blocks].index("page_break")]
    assert step in " ".join(f"{block.label} {block.text}" for block in page_one if block.kind == "notice")
    assert not any(CONFIG_KEY.search(block.text) for block in page_one if block.kind == "notice")


def test_a_grade_with_too_low_a_probability_gets_a_step_though_the_whole_is_calibrated(analyse):
    grade = np.where(np.arange(3000) < 60, "B", "A")
    frame = FRAME.assign(grade=grade, y=FRAME.y | (grade == "B") & (FRAME.n0 > -0.6))
    view = View(*analyse(settings(SCORE, grades={"column": "grade"}), frame))
    [step] = (each for each in steps(view) if each.label == "Grades")
    assert "too low in 1 of the 2 grades (“B”)" in step.text


@pytest.mark.parametrize(("shift", "mark"), [(0, "pass"), (1, "fail")])
def test_drift_is_judged_against_the_baseline(analyse, approve, shift, mark):
    batch = FRAME.assign(p=expit(1.5 * (X + shift)))[1500:]
    config = settings(SCORE, replicates=0, baseline=approve(settings(SCORE, replicates=0), FRAME[:1500]))
    assert marks(View(*analyse(config, batch)))["Is it free of drift?"] == mark


def test_a_score_that_has_got_worse_is_told_to_refit(analyse, approve):
    config = settings(SCORE, replicates=0, baseline=approve(settings(SCORE, replicates=0), FRAME[:1500]))
    view = View(*analyse(config, FRAME[1500:].assign(y=(expit(0.5 * X) > DRAW)[1500:])))
    assert marks(view)["Does it hold on new rows?"] == "fail"
    assert "Refit" in [each.label for each in steps(view)]


def test_a_page_one_with_too_many_points_says_how_many_follow_overleaf(analyse):
    findings, config = analyse(settings(FIT), FRAME[:500])
    alerts = tuple(Alert("caution", f"Beware of {k}. " * 20) for k in range(8))
    short, long = (render(each, config) for each in (findings, replace(findings, alerts=alerts)))
    assert "What to do next, continued" not in short
    page_one, rest = long.split('<div class="page-break">')
    overleaf = 9 - page_one.count('<p class="notice')
    assert f"9 points, gravest first, with {overleaf} overleaf" in page_one
    assert "What to do next, continued" in rest


def test_page_one_names_a_misfit_once_with_its_remedy(analyse):
    view = View(*analyse(*FAULTS["Does it fit?"][:2]))
    [step] = [each for each in steps(view) if "does not fit" in each.text]
    assert "a missed curve in x. Fit y ~ rcs(x, 4)" in step.text


def test_a_row_not_examined_says_what_it_needs_and_the_keys_follow_overleaf_as_code(analyse):
    findings, config = analyse(settings({"m": {"score": "x"}}, replicates=0), FRAME[:300])
    reasons = [row.reason for row in scorecard.rows(View(findings, config)) if row.mark == "not_examined"]
    assert len(reasons) == 6
    assert all("An answer needs" in each and "_" not in each for each in reasons)
    before, after = render(findings, config).split("For whoever runs it again.")
    assert "<code>" not in before.split('id="summary"')[1]
    assert "State <code>costs</code>" in after


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("It is so. Set `a.b`. That is all.", ("It is so. That is all.", "Set `a.b`.")),
        ("It is so; name some in `a.b`.", ("It is so.", "Name some in `a.b`.")),
        ("It is 0.5; no more. See `My column`.", ("It is 0.5; no more. See `My column`.", "")),
    ],
)
def test_only_what_names_a_key_goes_overleaf(text, parts):
    assert keys.split(text) == parts


def test_the_headline_names_each_fault_and_a_cheaper_threshold_follows_it(analyse):
    first = section.build(View(*analyse(*FAULTS["Is it worth using?"][:2]))).blocks[0]
    assert first.lead == "The model has a fault to settle before use: its value at this threshold."
    assert "would bring that down to about" in first.text


def test_a_bent_curve_is_not_sent_for_a_new_slope_and_the_curve_advised_mends_it(analyse):
    y = expit(1.5 * X + X**2 - 1) > DRAW
    frame = FRAME.assign(y=y, p=LogisticRegression().fit(X[:, None], y).predict_proba(X[:, None])[:, 1])
    advice = next(each.text for each in steps(View(*analyse(settings(SCORE), frame))) if each.label == "Probabilities")
    assert "rcs(logit(p), 4)" in advice
    assert "`recalibrate" not in advice
    mended = View(*analyse(settings({"m": {"formula": "rcs(logit(p), 4)"}}), frame))
    assert mended.verdicts.calibration.verdict == "pass"


def test_a_remedy_that_adds_a_protected_column_says_so_and_the_step_on_gaps_names_the_group(analyse):
    config = settings(SCORE, replicates=0, fairness={"site": 0})
    found = {each.label: each.text for each in steps(View(*analyse(config, FAULTS["Is it alike across groups?"][1])))}
    assert "That would score by “site”" in found["Mend the fit"]
    assert "of “site”" in found["Gaps"]


def test_where_the_declined_have_no_outcome_nothing_says_that_no_case_is_flagged(analyse):
    frame = FRAME.assign(y=FRAME.y.astype(int).where(FRAME.p < 0.6))
    view = View(*analyse(settings(SCORE, replicates=0, threshold=0.6), frame))
    first = section.build(view).blocks[0]
    assert first.text.startswith("Taken at face value")
    assert "flags no case with an outcome" in first.text
    assert decisions_answer.helps(view, view.lead).startswith("That is not sure")
    [row] = (row for row in scorecard.rows(view) if row.question == "Does it rank?")
    assert (row.figure, row.reason) == ("", "That cannot be judged until the data are shown to be sound.")
    assert "fair sample" in steps(view)[0].text
