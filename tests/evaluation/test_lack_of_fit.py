"""The search, on data with a planted fault and on data with none."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from report.pages import page, render, words
from samples import config, row
from scipy.special import expit

import fitreport
from fitreport.evaluation.lack_of_fit import candidates
from fitreport.evaluation.lack_of_fit.candidates import Candidate, mended_terms
from fitreport.evaluation.lack_of_fit.flattery import MOST_LUCK, luck
from fitreport.evaluation.questions.fit import FitVerdict
from fitreport.report.renderers.svg import draw_all


def planted(fault=lambda frame: 0, n=2000, seed=0, inverse=expit):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(n, 4)), columns=list("abcz")).assign(g=random.choice(list("uvw"), n))
    frame["p"] = expit(eta := -0.5 + frame.a - 0.6 * frame.b)
    return frame.assign(y=(random.random(n) < inverse(eta + fault(frame))) * 1)


FAULTS = {
    ("curvature", "c"): planted(lambda frame: 0.5 * (frame.c**2 - 1)),
    ("interaction", "a:b"): planted(lambda frame: 0.6 * frame.a * frame.b),
    ("omitted", "g"): planted(lambda frame: 0.8 * (frame.g == "v")),
    ("link", ""): planted(n=8000, inverse=lambda eta: -np.expm1(-np.exp(1.3 * eta))),
}
LOOKING = {"lack_of_fit": {"columns": ["g", "z"]}}


def search(analyse, settings, frame):
    return analyse(settings, frame)[0].models[0].lack_of_fit


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named_drawn_and_mended_by_the_formula_given(analyse, fault):
    findings, checked = analyse(config("a + b + c", **LOOKING), FAULTS[fault])
    # The logit is never far from the complementary log-log.
    found, verdict = findings.models[0].lack_of_fit, "slight" if fault[0] == "link" else "misfit"
    assert [(each.test.test, each.test.term, each.test.verdict) for each in found.findings] == [(*fault, verdict)]
    text = words(render(findings, checked))
    assert f"Does it fit? {'No:' if verdict == 'misfit' else 'Yes. Only slight'}" in text
    assert "flatters its AUC by" in text
    assert "flatters its AUC by" in found.overall.note
    assert "no fault shows" not in text
    assert "misfit-a" in draw_all(findings, checked)
    mended = config(found.overall.remedy, link=found.link or "logit", **LOOKING)
    assert search(analyse, mended, FAULTS[fault]).overall.verdict == "no_sign"


def test_the_statistic_is_raos_and_the_size_is_that_of_the_refit():
    frame, family = FAULTS["interaction", "a:b"], sm.families.Binomial()
    [found] = fitreport.tables(config("a + b + c"), frame)["fit_tests"].query("term == 'a:b'").itertuples()
    fit, mended = (smf.glm(formula, frame, family=family).fit() for formula in ("y ~ a + b + c", "y ~ a * b + c"))
    assert found.statistic == pytest.approx(
        fit.score_test(exog_extra=(frame.a * frame.b).to_numpy()[:, None])[0].item()
    )
    assert found.change == pytest.approx(np.abs(fit.mu - mended.mu).mean(), rel=1e-4)


def test_right_models_seldom_raise_a_finding_and_say_what_could_have_been_seen(analyse):
    runs = [analyse(config("a + b + c"), planted(n=400, seed=seed)) for seed in range(20)]
    quiet = [run for run in runs if run[0].models[0].lack_of_fit.overall.verdict == "no_sign"]
    assert len(quiet) >= 17
    assert "could well go unseen" in words(page(*quiet[0]))


def test_a_region_is_found_along_the_subgroups_and_columns_of_a_score(analyse):
    frame = planted(lambda frame: 2.5 * ((frame.z > 1.3) & (frame.c > 0.5)), n=8000)
    found = search(analyse, config(score="p", lack_of_fit={"columns": ["z", "c"]}, subgroups=["g"]), frame)
    assert found.findings[0].test.test == "slice"
    assert {"z", "c"} == {rule.split()[0] for rule in found.findings[0].test.term.split(" & ")}
    assert set(found.columns) == {"g", "z", "c"}
    assert search(analyse, config(found.overall.remedy), frame).overall.verdict


def test_the_search_does_not_depend_on_the_seed():
    frame = planted(lambda frame: 1.0 * ((frame.a > 0.5) & (frame.c > 0.5)), n=500)
    seeded = (config("a + b + c", bootstrap={"replicates": 0, "seed": seed}) for seed in (1, 2))
    first, second = (fitreport.tables(settings, frame)["fit_tests"] for settings in seeded)
    assert "slice" in set(first.test)
    pd.testing.assert_frame_equal(first, second)


def test_a_pass_needs_the_power_to_find_a_fault_of_the_margins_size(analyse):
    found = search(analyse, config("a + b + c"), planted(n=400))
    unsure = FitVerdict.of(found, 0.2)
    assert (unsure.verdict, FitVerdict.of(found, 0.8).verdict) == ("inconclusive", "pass")
    assert 50 < unsure.more_events < 400
    assert f"{unsure.more_events} more events" in unsure.reason


def test_only_a_step_near_the_limit_of_chance_is_mostly_luck():
    assert luck(0.0009, 0.001) > MOST_LUCK > luck(1e-5, 0.001) > luck(1e-8, 0.001) >= luck(0, 0.001) == 0


def test_a_score_that_is_merely_too_low_trips_no_test(analyse):
    frame = planted(lambda frame: 1.0)
    assert search(analyse, config(score="p", **LOOKING), frame).overall.verdict == "no_sign"


def test_a_significant_fault_too_small_to_matter_is_slight(analyse):
    frame = planted(lambda frame: 0.08 * frame.a * frame.b, n=5000).assign(w=20)
    found = search(analyse, config("a + b", data={"weights": {"column": "w", "kind": "frequency"}}), frame)
    assert found.overall.verdict == "slight"


def test_copies_of_rows_are_no_misfit_once_they_are_clusters(analyse):
    copies = pd.concat([planted(n=300).assign(id=range(300))] * 10)
    assert search(analyse, config("a + b + c", data={"cluster": False}), copies).overall.verdict == "misfit"
    assert search(analyse, config("a + b + c"), copies).overall.verdict == "no_sign"


def test_the_search_changes_no_other_figure():
    frame = planted(n=300).assign(z=lambda frame: frame.z.where(frame.z > 0))
    on, off = (
        fitreport.tables(config("a + b", **keys), frame)["measures"] for keys in (LOOKING, {"lack_of_fit": False})
    )
    pd.testing.assert_frame_equal(on.query("measure != 'lack_of_fit_p'").reset_index(drop=True), off)


def test_a_model_that_matches_every_group_has_nothing_to_test(analyse):
    findings, _ = analyse(config("g"), planted(n=300))
    assert "already matches every group" in findings.models[0].lack_of_fit.overall.note
    assert np.isnan(row(findings, "lack_of_fit_p").estimate)


@pytest.mark.parametrize(("spread", "verdict"), [(0, "no_sign"), (0.8, "misfit")])
def test_counts_that_vary_too_much_are_found_and_blamed_on_no_term(analyse, spread, verdict):
    random, dose = np.random.default_rng(3), np.linspace(-2, 2, 60)
    frame = pd.DataFrame({"x": dose, "n": 40, "y": random.binomial(40, expit(dose + spread * random.normal(size=60)))})
    found = search(analyse, config("x", data={"trials": "n"}), frame)
    assert found.overall.verdict == verdict
    assert FitVerdict.of(found, 0.2).verdict == ("inconclusive" if spread else "pass")
    assert [each.test.test for each in found.findings] == ["dispersion"] * bool(spread)


def test_past_the_budget_it_says_what_it_left_out(analyse, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_PRODUCT_COLUMNS", 1)
    findings, checked = analyse(config("c + a + b"), FAULTS["interaction", "a:b"])
    assert findings.models[0].lack_of_fit.findings[0].test.term == "a:b"
    assert "Of 3 pairs of terms, the search tried 1 " in words(page(findings, checked))


@pytest.mark.parametrize(("frame", "verdict"), [(planted(), "pass"), (FAULTS["curvature", "c"], "fail")])
def test_a_check_gates_on_the_whole_search(frame, verdict):
    checks = [{"measure": "lack_of_fit_p", "at_least": 0.05}]
    assert list(fitreport.tables(config("a + b + c", checks=checks), frame)["checks"].verdict) == [verdict]


@pytest.mark.parametrize("cluster", [None, False])
def test_overdispersed_noise_neither_beats_chance_nor_has_a_winner(analyse, cluster):
    random = np.random.default_rng(6)
    frame = pd.DataFrame(
        {"x": np.linspace(-2, 2, 40), "n": 200, "y": random.binomial(200, expit(random.normal(size=40)))}
    )
    models = {"m": {"formula": "x"}, "bent": {"formula": "poly(x, 3)"}}
    findings, _ = analyse(config(data={"trials": "n", "cluster": cluster}) | {"models": models}, frame)
    assert [each.ranking.standing for each in findings.verdicts.values()] == ["unproven"] * 2
    assert findings.comparisons[0].winner == ""
    assert (findings.comparisons[0].deciding.method == "quasi-binomial F test") == (cluster is False)


def test_a_fault_among_a_columns_gaps_shows_in_its_picture(analyse):
    frame = planted(lambda frame: 1.0 * (frame.index % 4 == 0))
    frame["z"] = frame.z.where(frame.index % 4 > 0)
    findings, checked = analyse(config("a + b", lack_of_fit={"columns": ["z"]}), frame)
    residuals = findings.models[0].lack_of_fit.findings[0].residuals
    fitted = smf.logit("y ~ a + b", frame).fit(disp=0).predict()
    assert residuals.mean[-1] == pytest.approx((frame.y - fitted)[frame.z.isna()].mean())
    assert residuals.mean[-1] > residuals.limit[-1]
    assert ">missing<" in draw_all(findings, checked)["misfit-a"]


@pytest.mark.parametrize(("strength", "verdict"), [(0, "pass"), (0.5, "inconclusive")])
def test_a_fault_that_no_named_test_resembles_gets_no_pass(strength, verdict):
    frame = planted(lambda frame: strength * np.sign(frame.a * frame.b * frame.c), n=3000)
    settings = config("a + b + c") | {"bootstrap": {"replicates": 0}}
    found = fitreport.tables(settings, frame)["verdicts"].set_index("question").loc["fit"]
    assert (found.verdict, "follow a pattern" in found.reason) == (verdict, bool(strength))


def test_a_remedy_adds_no_line_beside_a_spline_of_its_column():
    steps = [Candidate("omitted", name, (), None, ((name,),)) for name in ("a", "b")]
    assert mended_terms([("rcs(a, 4)",), ("log(b, 2)",)], steps) == ["rcs(a, 4)", "log(b, 2)", "b"]
