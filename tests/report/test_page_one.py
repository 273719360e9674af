"""The sentences that a manager reads, on data that could make them untrue."""

import numpy as np
import pytest
from report.pages import rows, settings
from scipy.special import expit

from fitreport.evaluation.bases import CHOSEN
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.costs import answer as costs_answer
from fitreport.report.topics.decisions import answer as decisions_answer
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.topics.summary.gist import gist
from fitreport.report.topics.threshold import answer as threshold_answer
from fitreport.report.view import View

FIT = {"m": {"formula": "x"}}


def test_the_gist_quotes_the_leading_figures(analyse):
    view = View(*analyse(settings(FIT), rows(n=300)))
    caught, right = (view.models[0].leading(name, CHOSEN).estimate for name in ("sensitivity", "precision"))
    assert f"catches about {caught:.0%} of events, and about {right:.0%} of its flags are right" in gist(view)


@pytest.mark.parametrize(("shift", "is_slight"), [(0.2, True), (1, False)])
def test_a_weak_score_that_beats_chance_is_called_weak(analyse, shift, is_slight):
    view = View(*analyse(settings(replicates=0), rows(n=4000, shift=shift)))
    assert ("margin over guessing is slight" in gist(view)) is is_slight


def test_the_gist_of_thirty_rows_gives_ranges(analyse):
    assert "catches between" in gist(View(*analyse(settings(FIT), rows(n=30, shift=2))))


def test_the_gist_says_so_when_a_rare_event_is_never_flagged(analyse):
    view = View(*analyse(settings(FIT, replicates=0, threshold=0.5), rows(n=10_000, shift=1, prevalence=0.002)))
    assert gist(view) == "But at the threshold in use it flags no case."


@pytest.mark.parametrize(("miss", "claim"), [(1, "less than the 0.400 of"), (100, "costs more than the 0.600 of")])
def test_the_gist_holds_the_cost_against_no_model(analyse, miss, claim):
    costs = {"false_positive": 1, "false_negative": miss}
    assert claim in gist(View(*analyse(settings(FIT, costs=costs, threshold=0.5), rows(n=600))))


def test_a_saving_that_rests_on_five_events_is_not_claimed(analyse):
    frame = rows(n=1000, prevalence=0.005).assign(s=[0.9] * 805 + [0.1] * 195)
    view = View(*analyse(settings(costs={"false_positive": 1, "false_negative": 200}, threshold=0.5), frame))
    assert view.models[0].observed("expected_cost", CHOSEN).estimate < 1
    assert "not clearly less than" in gist(view)


@pytest.mark.parametrize(("shift", "answer"), [(0, "can be advised"), (-1.5, "`direction: lower`")])
def test_no_threshold_is_advised_for_a_useless_or_reversed_score(analyse, shift, answer):
    view = View(*analyse(settings(), rows(shift=shift)))
    assert answer in threshold_answer.threshold(view, view.models[0])
    assert "catches" not in gist(view)


def test_a_best_model_is_named_only_if_it_beats_every_other(analyse):
    frame = rows(n=400).assign(noise=lambda table: table.index % 7)
    models = {"good": {"score": "x"}, "noise": {"score": "noise"}}
    assert gist(View(*analyse(settings(models), frame))).startswith("“good” ranks cases better than “noise”. At")
    assert "not clearly ahead" in gist(View(*analyse(settings(models | {"twin": {"score": "s"}}), frame)))


def test_a_stated_prevalence_sets_the_volume_and_the_precision(analyse):
    costs = {"false_positive": 1, "false_negative": 50, "prevalence": 0.01}
    frame = rows(n=1000).assign(s=[0.9] * 300 + [0.1] * 100 + [0.9] * 60 + [0.1] * 540)
    view = View(*analyse(settings(costs=costs, profile="fraud", threshold=0.5, replicates=0), frame))
    # 0.75 of 10 events and 0.1 of 990 non-events.
    text = classification_answer.classifications(view, view.models[0])
    assert "it would raise 107 alerts for every 1,000 cases, and 7.0% of them would be right" in text
    assert "83.3%" not in text
    assert {"precision", "lift", "flag_rate"}.isdisjoint(name for name, _ in view.headline_measures(view.models[0]))


@pytest.mark.parametrize(("shift", "answer", "change"), [(3, "Yes.", "more"), (-3, "No.", "fewer")])
def test_net_benefit_is_judged_against_the_better_policy_with_no_model(analyse, shift, answer, change):
    frame = rows(n=1000, shift=shift).assign(s=lambda table: expit(table.x - 1.5))
    view = View(*analyse(settings(threshold=0.3, replicates=100), frame))
    flagged = frame.s > 0.3
    gain = (frame.y - 0.3)[flagged].sum() / 0.7 - (frame.y - 0.3).sum() / 0.7
    text = decisions_answer.helps(view, view.models[0])
    assert text.startswith(answer)
    assert f"finding {abs(gain):.0f} {change} events in every 1,000" in text


def test_under_a_warning_the_gist_keeps_only_what_tells_against_the_model(analyse):
    view = View(*analyse(settings(FIT, costs={"false_positive": 1, "false_negative": 100}, threshold=0.5), rows(n=600)))
    assert "costs more than the 0.600 of using no model" in gist(view, in_doubt=True)
    assert "catches" not in gist(view, in_doubt=True)


def test_several_models_that_all_cost_more_than_none_are_said_to(analyse):
    models = FIT | {"other": {"score": "s"}}
    view = View(*analyse(settings(models, costs={"false_positive": 1, "false_negative": 100}), rows()))
    assert "none appears cheaper" in gist(view)
    assert "against 0.600 for flagging every case" in costs_answer.cost(view, view.findings.costs)


def test_a_constant_score_and_a_perfect_one_are_named(analyse):
    assert "the same for every case" in discrimination_answer.verdict(View(*analyse(settings(), rows().assign(s=0.3))))
    assert "give the outcome away" in gist(View(*analyse(settings(), rows(shift=20))))


@pytest.mark.parametrize(("lift", "finding"), [(0, "Yes. A gap that matters"), (2, "No. Groups of “g” differ")])
def test_a_gap_between_groups_is_named_only_where_there_is_one(analyse, lift, finding):
    frame = rows(n=600).assign(g=np.arange(600) % 2)
    frame = frame.assign(s=expit(frame.x - 1 + lift * frame.g))
    assert finding in subgroups_answer.answer(View(*analyse(settings(subgroups=["g"], replicates=0), frame)))
