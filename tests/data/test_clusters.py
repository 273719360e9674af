import numpy as np
import pandas as pd
import pytest
from samples import simulated
from scipy.special import expit

from fitreport.errors import InputError


def patients(count=60, visits=4, seed=0):
    """Noise. Each patient has one outcome, and nearly the same predictors at every visit."""
    random, each = np.random.default_rng(seed), np.repeat(np.arange(count), visits)
    own = random.normal(size=(count, 2))[each] + random.normal(scale=0.01, size=(len(each), 2))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(30 * np.tile(np.arange(visits), count), "D")
    outcome = random.integers(2, size=count)[each]
    return pd.DataFrame({"patient_id": each, "a": own[:, 0], "b": own[:, 1], "day": days, "y": outcome})


def counts(spread, rows=60, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    return pd.DataFrame({"x": x, "n": 50, "y": random.binomial(50, expit(x + spread * random.normal(size=rows)))})


@pytest.mark.parametrize("name", ["patient_id", "PatientID", "Subject", "cust_no", "ID", "loan id"])
def test_a_repeated_identifier_whose_rows_are_alike_makes_clusters(load, name):
    summary = load(patients().rename(columns={"patient_id": name}).to_csv(index=False), "y ~ a + b").summary
    assert (summary.clusters, summary.cluster_column) == (60, name)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.assign(patient_id=frame.patient_id.sample(frac=1, random_state=1).to_numpy()),
        lambda frame: frame.rename(columns={"patient_id": "paid"}),
        lambda frame: frame.assign(patient_id=frame.patient_id + 0.5),
        lambda frame: frame.assign(region_id=frame.patient_id // 10).drop(columns="patient_id"),
    ],
)
def test_what_is_not_named_filled_or_alike_as_an_identifier_makes_none(load, change):
    assert load(change(patients()), "y ~ a + b").summary.clusters == 0


@pytest.mark.parametrize("false", [False, "false"])
def test_cluster_false_finds_none(load, false):
    assert load(patients(), "y ~ a + b", cluster=false).summary.clusters == 0


def test_rows_with_no_identifier_are_kept_each_on_its_own(load):
    frame = patients()
    summary = load(frame.assign(patient_id=frame.patient_id.mask(frame.patient_id < 5)), "y ~ a + b").summary
    assert (summary.rows_used, summary.clusters) == (240, 55 + 20)


def test_a_wider_identifier_is_taken_only_if_it_tells_of_the_outcome_beyond_the_narrower(load):
    frame = patients(200, 2)
    frame["family_id"] = frame.patient_id // 4
    assert load(frame, "y ~ a + b").summary.cluster_column == "patient_id"
    assert load(frame.assign(y=frame.family_id % 2), "y ~ a + b").summary.cluster_column == "family_id"


def test_crossed_identifiers_that_both_tell_of_the_outcome_are_refused(load):
    random = np.random.default_rng(0)
    user, item = random.integers(400, size=4000), random.integers(40, size=4000)
    risk = expit(2 * random.normal(size=400)[user] + 2 * random.normal(size=40)[item])
    frame = pd.DataFrame({"user_id": user, "item_id": item, "x": random.normal(size=400)[user]})
    with pytest.raises(InputError, match=r"user_id.*item_id.*data\.cluster"):
        load(frame.assign(y=random.random(4000) < risk))


def test_copies_of_rows_are_clusters_even_if_only_the_events_were_copied(load):
    frame = simulated(200)
    assert load(pd.concat([frame] * 3), "y ~ a + b + g").summary.clusters == 200
    assert load(pd.concat([frame, frame[frame.y == 1]]), "y ~ a + b + g").summary.clusters == 200


def test_ties_in_a_score_in_categories_or_by_rounding_are_no_copies(load):
    copied, rounded = pd.concat([simulated(200)] * 3), simulated(3000).round(1)
    assert load(copied, models={"m": {"score": "p"}}, outcome="y").summary.clusters == 0
    assert load(copied, "y ~ g").summary.clusters == 0
    assert load(rounded, "y ~ a + b + g").summary.clusters == 0


def test_a_random_holdout_takes_found_clusters_whole(load):
    rows = load(patients(), "y ~ a + b", holdout={"fraction": 0.3}).rows
    assert not {*rows.cases.cluster[rows.held_out]} & {*rows.cases.cluster[~rows.held_out]}


def test_a_holdout_by_date_judges_only_new_clusters(load):
    frame = patients()
    frame["day"] += pd.to_timedelta(10 * frame.patient_id, "D")
    found = load(frame, "y ~ a + b", time="day", holdout={"after": "2025-01-31"})
    late = frame.day > "2025-01-31"
    seen = frame.patient_id.isin(frame.patient_id[~late])
    assert found.summary.dropped == {"held out, but its cluster has training rows": (late & seen).sum()}
    assert (found.rows.held_out.sum(), (~found.rows.held_out).sum()) == ((late & ~seen).sum(), (~late).sum())


def test_a_holdout_of_the_same_people_is_refused_until_that_is_said_to_be_meant(load):
    keys = {"time": "day", "holdout": {"after": "2024-02-15"}}
    with pytest.raises(InputError, match=r"patient_id.*data\.split_clusters"):
        load(patients(), "y ~ a + b", **keys)
    assert load(patients(), "y ~ a + b", split_clusters=True, **keys).rows.held_out.sum() == 120


def test_copies_of_training_rows_in_a_second_file_are_not_judged(load, tmp_path):
    frame = simulated(400)
    frame[220:].to_csv(tmp_path / "later.csv", index=False)
    assert load(frame[:300].to_csv(index=False), "y ~ a + b", holdout={"path": "later.csv"}).rows.held_out.sum() == 100


def test_each_row_of_overdispersed_counts_is_a_cluster(load):
    assert load(counts(1), trials="n").summary.clusters == 60
    assert load(counts(0), trials="n").summary.clusters == 0


def test_a_missed_curve_is_not_taken_for_overdispersion(load):
    frame = counts(0)
    frame["y"] = np.random.default_rng(1).binomial(50, expit(1 - frame.x**2))
    assert load(frame, trials="n").summary.clusters == 0


def test_forward_stretches_hold_as_many_cases_however_the_rows_count_them(load):
    days = pd.date_range("2024-01-01", periods=12).repeat(2)
    frame = pd.DataFrame({"day": days, "x": [0, 1] * 12, "y": [0, 1, 1, 0] * 6, "w": [9] * 4 + [1] * 20})
    keys = {"time": "day", "top": {"cross_validation": {"forward": 2}}}
    counted = load(frame, weights={"column": "w", "kind": "frequency"}, **keys).rows
    written_out = load(frame.loc[frame.index.repeat(frame.w)], **keys).rows
    assert np.bincount(counted.blocks, counted.cases.weight).tolist() == np.bincount(written_out.blocks).tolist()
