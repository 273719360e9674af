"""A table that is reduced to counts gives what the same table gives row by row."""

import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated
from sklearn.metrics import roc_auc_score

import fitreport
from fitreport.data import memory
from fitreport.data.reduction import counting, grid, joining, tallies
from fitreport.errors import InputError
from fitreport.runner import counting as planning
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import plan_tables, write_plan
from fitreport.stages import declarations as declared
from fitreport.stages.job import run_stages
from fitreport.stages.store import Folder, Memory

ROWS = 6000
COUNTS = ("tp", "fp", "fn", "tn")


@pytest.fixture(autouse=True)
def _few_rows_in_wide_bins():
    """Or each of these few rows would have a bin of its own."""
    with (
        patch.multiple(planning, FEWEST_ROWS=0, FEWEST_BYTES=0),
        patch.multiple(counting, ROWS_AT_ONCE=1500, bins_needed=lambda _: 100),
        patch.object(joining, "bins_needed", lambda _: 100),
    ):
        yield


def scored(seed=0):
    frame, random = simulated(ROWS, seed), np.random.default_rng(seed + 1)
    day = (np.datetime64("2024-01-01") + random.integers(300, size=ROWS)).astype("datetime64[s]")
    return frame.assign(day=day, h=random.integers(3, size=ROWS), w=random.integers(4, size=ROWS) * 1.0)


def written(folder, frame, parts=2):
    (folder / "t").mkdir(exist_ok=True)
    for number, rows in enumerate(np.array_split(np.arange(len(frame)), parts)):
        frame.iloc[rows].to_parquet(folder / "t" / f"{number}.parquet", index=False)
    return folder / "t"


def run(settings, path, last="tables", counted=True):
    with patch.object(planning, "FEWEST_ROWS", 0 if counted else 10**9):
        store = Memory(plan_tables(Analysis.load(settings, path), shards=1))
    stages = store.read(declared.SHAPE).stages
    run_stages(store, stages[: stages.index(last) + 1])
    return store


def both(settings, path, last="tables"):
    found = [run(settings, path, last, counted) for counted in (True, False)]
    assert [each.read(declared.DATA_SUMMARY).binning is None for each in found] == [False, True]
    return found


def figures(store):
    found = store.read(declared.FINDINGS).estimates
    return {(each.basis, each.group, each.point, each.measure): each.estimate for each in found}


def assert_same_rows(counted, whole):
    first, second = (each.read(declared.DATA_SUMMARY) for each in (counted, whole))
    for name in ("rows_read", "rows_used", "dropped", "cases", "events", "event_rows", "pending_rows", "latest_time"):
        assert getattr(first, name) == getattr(second, name), name
    assert (first.alerts, first.positive, first.negative) == (second.alerts, second.positive, second.negative)
    assert [each.missing for each in first.columns] == [each.missing for each in second.columns]
    assert first.coverage.unscored == pytest.approx(second.coverage.unscored)


def assert_same_figures(counted, whole):
    ours, theirs, binning = figures(counted), figures(whole), counted.read(declared.DATA_SUMMARY).binning
    assert ours.keys() == theirs.keys()
    compared = 0
    for key, value in theirs.items():
        _, group, point, measure = key
        if point == "chosen" and measure in (*COUNTS, "sensitivity", "specificity", "flag_rate"):
            assert ours[key] == pytest.approx(value, rel=1e-12, nan_ok=True), key
            compared += 1
        elif measure == "auc":
            assert abs(ours[key] - value) <= (binning.group_auc_bound if group else binning.auc_bound) + 1e-12, key
        elif measure in ("brier", "observed_expected"):
            assert ours[key] == pytest.approx(value, abs=2e-3, nan_ok=True), key
    assert compared


def test_subgroups_periods_gaps_and_pending_outcomes_come_out_as_they_do_row_by_row(tmp_path):
    frame = scored()
    frame["y"] = frame.y.map({0: "good", 1: "bad"}).mask(frame.index % 11 == 0)
    frame["p"] = frame.p.mask(frame.index % 17 == 0).mask(frame.index % 19 == 0, -999)
    frame["g"], frame["day"] = frame.g.mask(frame.index % 7 == 0), frame.day.mask(frame.index % 23 == 0)
    data = {"positive": "bad", "missing": ["-999"], "time": "day"}
    settings = config(score="p", data=data, subgroups=["g", "h"], threshold=0.31234567, lack_of_fit=False)
    counted, whole = both(settings, written(tmp_path, frame))
    assert_same_rows(counted, whole)
    assert_same_figures(counted, whole)
    assert {"g=(missing)", "h=2", "day=2024-10", "day=(missing)"} <= {key[1] for key in figures(counted)}


@pytest.mark.parametrize(
    "data",
    [
        {"weights": {"column": "w", "kind": "frequency"}},
        {"time": "day", "outcome_window": "45 days"},
        {"time": "day", "period": "week"},
        {"time": "text"},
        {"time": "week"},
        {"time": "quarter"},
        {"time": "zoned", "period": "day"},
        {"outcome": "later"},
    ],
    ids=str,
)
def test_each_group_has_the_same_cases_and_events(tmp_path, data):
    frame = scored()
    frame = frame.assign(
        w=frame.w.mask(frame.index % 13 == 0),
        text=frame.day.dt.strftime("%d/%m/%Y"),
        week=frame.day[0] + pd.to_timedelta(frame.index % 9, "D"),
        quarter=frame.day.dt.to_period("Q"),
        zoned=frame.day.dt.tz_localize("UTC").dt.tz_convert("America/Lima"),
    )
    stores = both(config(score="p", data=data, subgroups=["g"]), written(tmp_path, frame), "ingest")
    assert_same_rows(*stores)

    def sizes(store):
        rows = store.read(declared.ROWS)
        found = rows if len(rows.cases) else store.read(declared.UNUSED_ROWS).everyone
        return {name: (found.cases.take(at).n, found.cases.take(at).events) for name, at in found.groups(False).items()}

    assert sizes(stores[0]) == sizes(stores[1]) != {}


@pytest.mark.parametrize("positive_when", ["above", "at_or_above"])
@pytest.mark.parametrize(
    ("direction", "scale"),
    [
        ("higher", lambda p: p.where(p.index % 3 > 0, p.round(2)).astype("float32")),
        ("lower", lambda p: 1e6 - p.where(p.index % 3 > 0, p.round(1))),
    ],
    ids=["single precision", "far from 0"],
)
def test_the_counts_at_a_tuned_threshold_are_those_of_the_rows(tmp_path, direction, scale, positive_when):
    frame = scored()
    frame["p"] = scale(frame.p)
    settings = config(score="p", direction=direction, positive_when=positive_when, threshold="youden")
    store = run(settings, written(tmp_path, frame), "thresholds")
    cases, sign = store.read(declared.ROWS).cases, 1 if direction == "higher" else -1
    ranks = declared.SCORES.decode(store.files[declared.SCORES.path.format(model=0)]).scores.rank
    assert 100 < store.read(declared.DATA_SUMMARY).binning.bins < ROWS / 3
    score = sign * frame.p.astype(str).astype(float)
    for point in store.read(declared.POINTS)[0].points:
        flagged = score > sign * point.threshold if positive_when == "above" else score >= sign * point.threshold
        for outcome in (False, True):
            assert cases.weight @ ((ranks > point.cut) & (cases.outcome == outcome)) == sum(
                flagged & (frame.y == outcome)
            )


def test_files_whose_scores_differ_in_range_are_counted_again_in_finer_bins(tmp_path):
    frame = scored()
    frame.loc[ROWS // 2 :, "p"] = 0.3 + frame.p / 20_000
    frame.loc[:1, "p"] = [0.300001, 0.300049]
    store = run(config(score="p"), written(tmp_path, frame), "ingest")
    binning, cases = store.read(declared.DATA_SUMMARY).binning, store.read(declared.ROWS).cases
    score = pd.read_parquet(store.open(declared.COLUMNS.path)).p
    error = roc_auc_score(cases.outcome, score, sample_weight=cases.weight) - roc_auc_score(frame.y, frame.p)
    assert abs(error) <= binning.auc_bound < 0.005


def test_the_range_of_the_score_and_of_an_input_is_not_narrowed(tmp_path):
    frame, settings = scored().assign(a=lambda rows: 18 + 70 * rows.p.rank(pct=True)), config(score="p")
    settings["models"]["m"]["columns"] = ["a"]
    columns = run(settings, written(tmp_path, frame, parts=1), "ingest").read(declared.DATA_SUMMARY).columns
    assert {each.name: each.quantiles[::4] for each in columns} == {
        name: (frame[name].min(), frame[name].max()) for name in "pa"
    }


def test_hive_keys_give_subgroups_and_periods(tmp_path):
    frame = scored().assign(day=lambda rows: rows.day.dt.to_period("Q").dt.start_time.dt.strftime("%Y-%m-%d"))
    frame.to_parquet(tmp_path / "t", partition_cols=["day", "g"])
    stores = both(config(score="p", data={"time": "day"}, subgroups=["g"], threshold=0.4), tmp_path / "t")
    assert_same_rows(*stores)
    assert_same_figures(*stores)


def test_repeated_values_stay_exact(tmp_path):
    frame = scored().assign(p=lambda rows: (rows.p * 37).round() / 37)
    store = run(config(score="p"), written(tmp_path, frame), "ingest")
    assert set(pd.read_parquet(store.open(declared.COLUMNS.path)).p) == set(frame.p)
    assert store.read(declared.DATA_SUMMARY).binning.auc_bound == 0


@pytest.mark.usefixtures("without_snakemake", "undrawn")
def test_drift_in_the_score_and_its_inputs_is_that_of_the_rows(tmp_path):
    settings = config(
        score="p", data={"time": "day", "period": "quarter"}, report={"formats": ["html"], "sections": ["data"]}
    )
    settings["models"]["m"]["columns"], settings["subgroups"] = ["a", "g", "h"], ["h"]
    base = fitreport.run(settings, tmp_path / "base", data=written(tmp_path, scored()))
    assert "The bins change the AUC by at most" in (base / "report.html").read_text(encoding="utf-8")
    assert json.loads((base / "manifest.json").read_text(encoding="utf-8"))["rows"]["read"] == ROWS
    later = scored(5).assign(
        a=lambda rows: (rows.a + 0.3).mask(rows.index % 9 == 0), p=lambda rows: rows.p.mask(rows.a > 2)
    )
    stores = both(settings | {"baseline": str(base)}, written(tmp_path, later), "shift")
    ours, theirs = ({(each.name, each.group): each.psi for each in store.read(declared.SHIFTS)} for store in stores)
    assert len(theirs) == 4 * 5
    assert ours == pytest.approx(theirs, abs=1e-12)


def test_the_search_does_not_look_along_inputs_that_were_counted_apart(tmp_path):
    settings = config(score="p", subgroups=["g"])
    settings["models"]["m"]["columns"] = ["a"]
    stores = both(settings, written(tmp_path, scored()), "lack_of_fit")
    assert ["'a'" in repr(each.read(declared.LACK_OF_FIT)) for each in stores] == [False, True]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (config(score="p", data={"cluster": "h"}), "`data.cluster`"),
        (config(score="p", data={"holdout": {"fraction": 0.3}}), "`data.holdout`"),
        (config(score="p", data={"weights": {"column": "w", "kind": "sampling"}}), "sampling weights"),
        (config(score="p", costs={"false_positive": "w", "false_negative": 2}), "`costs` that vary"),
        (config(score="p") | {"models": {"m": {"score": "p"}, "n": {"score": "a"}}}, "two scores"),
        (config(score="sure"), "probability: true"),
        (config(score="twice"), "the same 'customer_id' are alike"),
    ],
)
def test_what_needs_the_rows_has_them_if_they_fit_and_is_otherwise_refused_by_name(tmp_path, settings, reason):
    frame = scored()[:600].assign(sure=lambda rows: 0.5 + rows.p / 2)
    if "alike" in reason:
        frame = pd.concat([frame.assign(customer_id=frame.index, twice=frame.p)] * 2)
    path = written(tmp_path, frame)
    assert run(settings, path, "ingest").read(declared.DATA_SUMMARY).binning is None
    with patch.object(memory, "total_memory", lambda: 1000), pytest.raises(InputError, match=f"{reason}.* of memory"):
        run(settings, path, "ingest")


def test_a_frozen_score_is_counted_at_its_own_threshold_unless_it_is_recalibrated(tmp_path, workflow):
    settings = config(score="p", threshold=0.3456789)
    settings["models"]["n"] = {"score": "p", "recalibrate": "slope"}
    files, path = workflow(settings, scored(2)[:500])[0].load(declared.FILES), written(tmp_path, scored())
    frozen = {json.loads(text)["name"]: text for name, text in files.items() if name.startswith("models/")}

    def of(name):
        (tmp_path / "model.json").write_text(frozen[name], encoding="utf-8")
        return config() | {"models": {"m": {"frozen": str(tmp_path / "model.json")}}}

    assert_same_figures(*both(of("m"), path))
    assert run(of("n"), path, "ingest").read(declared.DATA_SUMMARY).binning is None


def test_an_identifier_that_does_not_repeat_is_no_obstacle(tmp_path):
    frame = scored().assign(id=[f"n{each}" for each in range(ROWS)])
    assert run(config(score="p"), written(tmp_path, frame), "ingest").read(declared.DATA_SUMMARY).binning


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [("p", -999, "-999 in 60 of its rows"), ("p", np.inf, "infinite in some row"), ("y", 2, "2")],
)
def test_a_bad_cell_is_refused_as_it_is_row_by_row(tmp_path, column, value, message):
    frame = scored()
    frame.loc[::100, column] = value
    with pytest.raises(InputError, match=message):
        run(config(score="p"), written(tmp_path, frame), "ingest")


def test_a_new_file_or_threshold_leaves_the_other_files_jobs_as_they_are(tmp_path):
    def pieces(**settings):
        plan = plan_tables(Analysis.load(config(score="p", **settings), path))
        return {(name, content) for name, content in plan.items() if name.startswith("plan/files/")}

    path = written(tmp_path, scored())
    before = pieces()
    scored(3).to_parquet(path / "0-earlier.parquet", index=False)
    assert len(before) == 2 == len(pieces()) - 1
    assert before < pieces(threshold=0.125)


def test_the_counts_of_a_file_that_has_gone_are_deleted(tmp_path):
    path, work = written(tmp_path, scored()), tmp_path / "out/work"
    write_plan(plan_tables(Analysis.load(config(score="p"), path)), work.parent)
    run_stages(Folder(work), ["reduce"])
    (path / "0.parquet").unlink()
    write_plan(plan_tables(Analysis.load(config(score="p"), path)), work.parent)
    assert [each.stem for each in (work / "reduce").iterdir()] == [str(*Folder(work).read(declared.SHAPE).files)]


def test_without_jobs_for_the_files_ingest_counts_them_alike(tmp_path):
    analysis = Analysis.load(config(score="p"), written(tmp_path, scored()))
    scattered, alone = (Memory(plan_tables(analysis, scatters=each)) for each in (True, False))
    run_stages(scattered, ["reduce", "ingest"])
    run_stages(alone, ["ingest"])
    assert alone.read(declared.DATA_SUMMARY).binning
    assert alone.files[declared.ROWS.path] == scattered.files[declared.ROWS.path]


def test_a_file_that_changes_after_the_plan_is_refused(tmp_path):
    store = Memory(plan_tables(Analysis.load(config(score="p"), written(tmp_path, scored()))))
    written(tmp_path, scored(1))
    with pytest.raises(InputError, match="changed while it was being read"):
        run_stages(store, ["reduce"])


def test_too_many_combinations_are_left_to_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(tallies, "MOST_ROWS", 100)
    assert run(config(score="p"), written(tmp_path, scored()), "ingest").read(declared.DATA_SUMMARY).binning is None


@pytest.mark.parametrize("closed_below", [False, True])
def test_bins_are_nested_and_hold_their_values(closed_below):
    random = np.random.default_rng(0)
    values = np.r_[random.normal(size=999) * 10.0 ** random.integers(-12, 12, 999), 1 - random.random(99) ** 9]
    values = np.sort(np.r_[values, np.arange(-200, 201) / 100])
    wide, narrow = (grid.edges(values, digits, closed_below) for digits in (3, 4))
    assert (narrow <= values if closed_below else narrow >= values).all()
    assert (np.diff(narrow) >= 0).all()
    assert np.array_equal(grid.edges(narrow, 3, closed_below), wide)
    hundredths = np.arange(-200, 201) / 100
    assert np.array_equal(grid.edges(hundredths, 3, closed_below), hundredths)


def test_a_long_table_of_classes_is_read_row_by_row_or_refused_by_that_key(tmp_path):
    path = written(tmp_path, pd.DataFrame({"y": list("abcab") * 20, "call": list("abcca") * 20}))
    settings = {"data": {"outcome": "y", "classes": list("abc")}, "models": {"m": {"predicted": "call"}}}
    summary = run(settings, path, "ingest").read(declared.DATA_SUMMARY)
    assert (summary.binning, summary.class_cases) == (None, {"a": 40, "b": 40, "c": 20})
    with patch("fitreport.data.memory.total_memory", lambda: 100), pytest.raises(InputError, match=r"`data\.classes`"):
        run(settings, path, "ingest")
