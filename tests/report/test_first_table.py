"""The first table and the flow of rows, as printed, against pandas and the definitions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from report.by_hand import section_of, tables_in
from report.pages import render, words
from statsmodels.stats.weightstats import DescrStatsW

from fitreport.data.cohort import ColumnSummary, Size
from fitreport.monitoring.case_mix import beside_baseline
from fitreport.sharing.columns import column_without
from fitreport.stats import standardised
from fitreport.stored.baseline import load_distributions


def rows(n=300, seed=2, shift=0):
    random = np.random.default_rng(seed)
    late = np.arange(n) >= 200
    return pd.DataFrame({
        "age": random.normal(60 + 5 * late + shift, 10).round(), "smoker": (random.random(n) < 0.3 + 0.2 * late) * 1,
        "site": random.choice(["a", "b", "c"], n, p=[0.2, 0.5, 0.3]), "y": random.integers(0, 2, n), "late": late * 1,
        "w": random.integers(1, 5, n), "t": random.uniform(0, 10, n), "k": random.choice(["p", "q", "r"], n),
    })  # fmt: skip


def config(data=(), **more):
    return {
        "data": {"path": "rows.csv", "outcome": "y", "cluster": False, **dict(data)}, "bootstrap": {"replicates": 0},
        "models": {"m": {"formula": "age + smoker + site", "impute": "simple"}}, "lack_of_fit": False,
        "report": {"sections": ["data"]}, **more,
    }  # fmt: skip


def printed(findings, checked):
    """By its first title, each table as {row: [cells]}. The titles are under ""."""
    found = tables_in(section_of(render(findings, checked), "data"))
    return {head[0]: {"": head[1:]} | {name: cells for name, *cells in body} for head, *body in found}


def of_means(first, second):
    return abs(first.mean() - second.mean()) / np.sqrt((first.var() + second.var()) / 2)


def of_levels(p, q):
    """Yang and Dalton's, with the covariance inverted."""
    p, q = (np.asarray(each / each.sum())[1:] for each in (p, q))
    covariance = sum(np.diag(each) - np.outer(each, each) for each in (p, q)) / 2
    return np.sqrt((p - q) @ np.linalg.solve(covariance, p - q))


def counted(flags):
    return f"{flags.sum()} ({100 * flags.mean() + 1e-9:.1f}%)"


HOLDOUT = {"holdout": {"column": "late", "value": 1}}


def test_the_difference_of_shares_is_the_mahalanobis_distance():
    random = np.random.default_rng(1)
    for levels in range(2, 9):
        p, q = random.random((2, levels))
        assert standardised.of_shares(p, q) == pytest.approx(of_levels(p, q))
    assert standardised.of_shares([1, 0], [0, 1]) == np.inf and standardised.of_shares([3, 0], [5, 0]) == 0


def test_development_stands_beside_validation(analyse):
    frame = rows()
    frame.loc[:9, "age"], frame.loc[[20, 250], "y"] = np.nan, np.nan
    tables, used = printed(*analyse(config(HOLDOUT), frame)), frame.dropna(subset="y")
    table, parts = tables["Characteristic"], [part for _, part in used.groupby("late")]
    assert table[""][:2] == ["Development (n = 199)", "Validation (n = 99)"]
    quartiles = ["{:g} ({:g} to {:g})".format(*part.age.quantile([0.5, 0.25, 0.75])) for part in parts]
    assert table["age"] == [*quartiles, f"{of_means(*(part.age for part in parts)):.2f}"]
    assert table["age: missing"][:2] == ["10 (5.0%)", "0"]
    for name, column, level in (("smoker: 1", "smoker", 1), ("site: a", "site", "a"), ("y: events", "y", 1)):
        difference = of_levels(*(part[column].value_counts().sort_index() for part in parts))
        assert table[name] == [*(counted(part[column] == level) for part in parts), f"{difference:.2f}"]
    assert [cells[0] for cells in tables["Rows"].values()] == ["Number", "300", "2", "298", "199", "99"]


def test_frequency_weights_give_the_tables_of_the_repeated_rows(analyse):
    frame = rows()
    weighted = printed(*analyse(config(HOLDOUT | {"weights": {"column": "w", "kind": "frequency"}}), frame))
    repeated = printed(*analyse(config(HOLDOUT), frame.loc[frame.index.repeat(frame.w)]))
    assert all(weighted[title] == repeated[title] for title in ("Predictor", "Characteristic"))


def test_sampling_weights_weigh_the_difference(analyse):
    frame = rows()
    findings, _ = analyse(config(HOLDOUT | {"weights": {"column": "w", "kind": "sampling"}}), frame)
    a, b = (DescrStatsW(part.age, part.w / part.w.mean(), ddof=1) for _, part in frame.groupby("late"))
    assert findings.data.columns[0].difference == pytest.approx(abs(a.mean - b.mean) / np.sqrt((a.var + b.var) / 2))


def test_a_number_that_is_a_code_is_counted(analyse):
    frame = rows().assign(sex=lambda each: each.smoker + 1, grade=lambda each: each.w.where(each.index > 1, 9))
    models = {"m": {"formula": "sex + factor(grade) + w"}}
    table = printed(*analyse(config(models=models, bin_rows="report"), frame))["Predictor"]
    assert [table[f"sex: {code}"][0] for code in (1, 2)] == [counted(frame.sex == code) for code in (1, 2)]
    assert table["grade: 4"][0] == counted(frame.grade == 4) and "w" in table
    assert "grade: 9" not in table and "grade: 1 other level" in table


def test_censored_rows_have_a_column_of_their_own_and_no_weight(analyse):
    frame = rows()
    table = printed(*analyse(config({"follow_up": {"column": "t", "horizon": 5}}), frame))["Predictor"]
    early = frame.t <= 5
    parts = [frame, frame[early & (frame.y == 1)], frame[~early], frame[early & (frame.y == 0)]]
    assert table[""][3] == f"Censored (n = {len(parts[3])})"
    assert table["site: b"][:4] == [counted(part.site == "b") for part in parts]


def test_censored_counts_say_how_many_cases_the_rows_stand_for(analyse):
    frame, data = rows(), {"follow_up": {"column": "t", "horizon": 5}, "weights": {"column": "w", "kind": "frequency"}}
    text = words(render(*analyse(config(data), frame)))
    assert f"by the horizon among the {frame.w.sum()} cases that they stand for" in text


def test_competing_events_are_not_among_the_non_events(analyse):
    frame = rows()
    data = {"outcome": "k", "positive": "p", "follow_up": {"column": "t", "horizon": 5, "competing": ["q"]}}
    tables, early = printed(*analyse(config(data, labels={"site": "Site"}), frame)), frame[frame.t <= 5]
    parts = [frame, early[early.k == "p"], frame[frame.t > 5], early[early.k == "q"], early[early.k == "r"]]
    assert tables["Predictor"]["Site: b"][:5] == [counted(part.site == "b") for part in parts]
    assert tables["Rows"]["Of those, competing event"][0] == str(len(parts[3]))


def test_each_class_has_a_column_and_a_row(analyse):
    frame = rows()
    tables = printed(*analyse(config(HOLDOUT | {"outcome": "k", "classes": ["p", "q", "r"]}), frame))
    assert tables["Predictor"]["smoker: 1"][1:4] == [counted(part.smoker == 1) for _, part in frame.groupby("k")]
    assert tables["Characteristic"]["k: q"][:2] == [counted(part.k == "q") for _, part in frame.groupby("late")]


def test_a_baseline_stands_beside_a_later_batch(analyse, approve):
    before, now = rows(), rows(seed=3, shift=4)
    baseline = approve(config(), before)
    table = printed(*analyse(config(baseline=baseline), now))["Characteristic"]
    assert table["age"][0] == "{:g} ({:g} to {:g})".format(*before.age.quantile([0.5, 0.25, 0.75]))
    assert table["age"][2] == f"{of_means(before.age, now.age):.2f}"
    for name, column, level in (("smoker: 1", "smoker", 1), ("site: a", "site", "a"), ("y: events", "y", 1)):
        difference = of_levels(*(part[column].value_counts().sort_index() for part in (before, now)))
        assert table[name] == [*(counted(part[column] == level) for part in (before, now)), f"{difference:.2f}"]


def test_a_baseline_of_an_earlier_release_gives_a_median_and_no_difference(analyse, approve):
    findings, _ = analyse(config(), rows())
    stored = json.loads((Path(approve(config(), rows())) / "distributions.json").read_text())
    del stored["spreads"]
    beside = beside_baseline(findings.data, load_distributions(json.dumps(stored).encode(), "old"))
    age, _, site = (column.parts["baseline"] for column in beside.columns)
    assert age.quantiles[2] == rows().age.median() and np.isnan(age.difference) and site.difference == 0


def test_a_count_under_five_is_not_printed(analyse):
    frame = rows()
    frame["smoker"] = 0
    frame.loc[[*frame.index[frame.y == 1][:3], *frame.index[frame.y == 0][:20]], "smoker"] = 1
    frame.loc[:1, "age"] = np.nan
    table = printed(*analyse(config(bin_rows="report"), frame))["Predictor"]
    assert [cell.split(" (")[0] for cell in table["smoker: 1"]] == ["23", "< 5", "20"]
    assert table["age: missing"][0] == "< 5"


def test_for_outsiders_no_small_count_can_be_had_by_subtraction():
    def part(*counts, **more):
        sizes = {level: Size(n, n) for level, n in zip("abc", counts, strict=True)}
        return ColumnSummary("x", "category", 0, 3, sizes=sizes, present=Size(sum(counts), sum(counts)), **more)

    whole = part(23, 70, 110, parts={"events": part(3, 30, 50), "non-events": part(20, 40, 60)})
    shown = column_without(whole, (), (), against_subtraction=True)
    hidden = [[np.isnan(size.cases) for size in each.sizes.values()] for each in (shown, *shown.parts.values())]
    assert hidden == [[False] * 3, [True, True, False], [True, True, False]]
