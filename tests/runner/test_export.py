"""Marked values are planted in the data, and looked for in every file that is passed on."""

import io
import json
import re
import sqlite3
import stat
import subprocess
import zipfile
import zlib
from base64 import b64decode
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from samples import config, simulated

import fitreport
from fitreport.cli import main
from fitreport.data.frames import to_parquet
from fitreport.report.renderers import csv_tables
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import make_plan
from fitreport.sharing.names import Aliases
from fitreport.sharing.rows import hidden_among
from fitreport.stages.declarations import EXPORT, FILES, FRAME, SHOWN
from fitreport.stats.thresholds import round_among

RARE, LITERAL, UNUSED = "Zookeeper", "quokka", "wombat"


def people(n=150, seed=0):
    """Two of them have a job of their own. `points` is a score that is no probability."""
    frame = simulated(n, seed).assign(job=["clerk"] * (n - 52) + ["nurse"] * 50 + [RARE] * 2, note=UNUSED)
    frame.loc[n - 2 :, "y"] = 1
    return frame.assign(points=(100 * frame.a + 500).round(6))


def text_of(path):
    """With all that a reader could unpack from it."""
    content = path.read_bytes()
    if path.suffix == ".pdf":
        reader = PdfReader(io.BytesIO(content))
        attached = (each.decode() for files in reader.attachments.values() for each in files)
        return " ".join([*(page.extract_text() for page in reader.pages), *attached])
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            return " ".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))
    sheets = re.findall(r'"sheet": ?"([^"]+)"', content.decode())
    return " ".join([content.decode(), *(zlib.decompress(b64decode(sheet)).decode() for sheet in sheets)])


def scores_in(text, scores):
    numbers = np.array(re.findall(r"\d+\.\d{3,}", text), float)
    return set(numbers) & {*scores, *(float(f"{score:.6g}") for score in scores)}


def exported(workflow, settings, frame):
    folder, _ = workflow(settings, frame, last="sharing")
    return folder.load(EXPORT)


def files_of(export):
    return csv_tables.files(export.findings) | export.records


def table(files, name):
    return pd.read_csv(io.StringIO(files[name]))


@pytest.mark.usefixtures("without_snakemake")
def test_nothing_marked_leaves_the_folder_of_a_run_on_a_query(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    frame = people()
    with closing(sqlite3.connect("d.db")) as connection:
        frame.to_sql("people", connection, index=False)
    sql = {"url": "sqlite:///d.db", "query": f"select * from people where note <> '{LITERAL}'"}
    settings = config("a + job", data={"sql": sql}, subgroups=["job"], threshold="youden", lack_of_fit=False)
    settings["models"]["points"] = {"score": "points"}
    settings["checks"] = [{"measure": "n", "group": f"job={RARE}", "at_least": 3, "model": "m"}]
    settings["report"] = {"formats": ["html", "pdf", "docx"], "sections": ["checks", "provenance"]}
    out = fitreport.run(settings)

    [check] = json.loads((out / "summary.json").read_text())["checks"]
    assert (check["verdict"], check["estimate"]) == ("fail", 2)
    assert f"job={RARE}" in (out / "measures.csv").read_text()
    assert not scores_in(text_of(out / "report.pdf"), frame.points)

    snapshot = out / "work/query.parquet"
    assert set(pd.read_parquet(snapshot)) == {"y", "a", "job", "points"}
    assert (out / "work/plan/frame.parquet").read_bytes() == snapshot.read_bytes()
    assert [stat.S_IMODE(path.stat().st_mode) & 0o77 for path in (snapshot, out / "work")] == [0, 0]
    subprocess.run(["git", "init", "-q"], check=True)
    assert b"work/" not in subprocess.check_output(["git", "add", "--dry-run", "."])

    assert main(["export", "results", "shared"]) == 0
    assert "Left out models/m.json, as it names a level of 'job'" in capsys.readouterr().err
    for path in (path for path in (tmp_path / "shared").rglob("*") if path.is_file()):
        text = text_of(path)
        assert not [marker for marker in (RARE, LITERAL, UNUSED) if marker in text], path
        assert path.suffix == ".svg" or not scores_in(text, frame.points), path
    assert main(["verify", "shared"]) == 0
    for folder in (out, tmp_path / "shared"):
        assert {"verdicts.csv", "warnings.csv"} <= json.loads((folder / "manifest.json").read_text())["outputs"].keys()
        assert {"verdicts.csv", "warnings.csv"} <= PdfReader(folder / "report.pdf").attachments.keys()
    verdicts = [json.loads((folder / "summary.json").read_text())["verdicts"] for folder in (out, tmp_path / "shared")]
    assert verdicts[0] == verdicts[1] != []

    snapshot.write_bytes(snapshot.read_bytes() + b" ")
    assert main(["verify", "results"]) == 3
    snapshot.unlink()
    assert main(["verify", "results"]) == 3


@pytest.mark.parametrize("visits", [1, 5])
def test_a_snapshot_keeps_an_identifier_only_if_it_marks_the_clusters(tmp_path, visits):
    frame = people().loc[np.arange(150).repeat(visits)].rename_axis("patient_id").reset_index()
    frame["a"] += np.random.default_rng(0).normal(0, 0.1, len(frame))
    plan = make_plan(Analysis.load(config("a"), to_parquet(frame)), tmp_path)
    assert set(pd.read_parquet(io.BytesIO(plan[FRAME.path]))) == {"y", "a"} | ({"patient_id"} if visits > 1 else set())


@pytest.mark.parametrize(("direction", "when"), [("higher", "above"), ("lower", "above"), ("higher", "at_or_above")])
def test_a_threshold_is_round_or_no_score_and_still_gives_its_counts(workflow, direction, when):
    frame = people().assign(points=lambda rows: (rows.points // 10) * (1 if direction == "higher" else -1))
    settings = config(score="points", direction=direction, positive_when=when, threshold="youden", lack_of_fit=False)
    files = files_of(exported(workflow, settings, frame))
    sweep, measures = table(files, "sweep.csv").query("measure == 'tp'"), table(files, "measures.csv")
    points = measures.pivot_table(index="point", columns="measure", values="estimate").dropna(subset="threshold")
    thresholds, counts = np.r_[sweep.threshold, points.threshold], np.r_[sweep.estimate, points.tp]
    assert len(sweep) > 10
    evenly_spaced = round_among(frame.points.to_numpy(float))
    taken = [*np.setdiff1d(sweep.threshold, evenly_spaced), *points.threshold]
    assert not np.isin([*taken, json.loads(files["models/m.json"])["threshold"]], frame.points).any()
    beyond = (frame.points[frame.y == 1].to_numpy() - thresholds[:, None]) * (1 if direction == "higher" else -1)
    assert list((beyond > 0 if when == "above" else beyond >= 0).sum(axis=1)) == list(counts)
    flagged = table(files, "sweep.csv").query("measure in ('tp', 'fp')").groupby("threshold").estimate.sum()
    assert not flagged.diff().abs().between(1, 4).any()


def test_a_group_of_two_among_three_cannot_be_had_by_subtraction(workflow):
    settings = config("a + job", subgroups=["job"], fairness={"job": "clerk"}, lack_of_fit=False)
    export = exported(workflow, settings, people())
    assert set(table(files_of(export), "measures.csv").group.dropna()) == {"job=clerk"}
    assert {row["group"] for row in json.loads(export.records["summary.json"])["models"]["m"]} == {"", "job=clerk"}
    job = json.loads(export.records["distributions.json"])["predictors"]["job"]
    assert (job["levels"], job["counts"]) == (["clerk"], [98, 52, 0])
    assert list(export.findings.data.columns[1].parts["events"].sizes) == ["clerk"]


def test_a_warning_that_names_a_rare_level_is_passed_on_with_its_alias(workflow):
    folder, _ = workflow(config("a + job", lack_of_fit=False), people().replace(RARE, "zookeeper"), last="sharing")
    assert "job[T.zookeeper]" in folder.load(FILES)["warnings.csv"]
    assert "job[T.(rare level 1)]" in files_of(folder.load(EXPORT))["warnings.csv"]


def test_small_parts_that_are_large_together_need_no_cover():
    assert hidden_among({"a": 50, "b": 20, "c": 3, "d": 4}, True) == {"c", "d"}
    assert hidden_among({"a": 50, "b": 20, "c": 1, "d": 1}, True) == {"b", "c", "d"}
    assert hidden_among({"a": 50, "b": 20, "empty": 0}, True) == {"empty"}


def test_a_short_name_is_replaced_only_where_it_means_the_rare_level():
    texts = ["g[T.a]:a", "g=a", "g=a b", "h=a", "The predictor 'a'", "g has no row with 'a'.", "C(g)[a]"]
    found = Aliases({"g": {"a": "?"}}, ("a", "a b", "g")).applied(texts)
    assert found == ["g[T.?]:a", "g=?", "g=a b", "h=a", "The predictor 'a'", "g has no row with '?'.", "C(g)[?]"]


def test_frozen_models_of_every_kind_are_passed_on_unless_they_hold_a_few_rows(workflow, tmp_path):
    frame = people(200).assign(b=lambda rows: rows.b.mask(rows.index % 9 == 0), code=[1, 2] * 99 + [7, 7])
    models = {
        "plain": {"formula": "a + g"},
        "filled": {"formula": "a + b", "impute": "indicator"},
        "trees": {"formula": "a + g", "learner": "boosting", "settings": {"trees": 5}},
        "score": {"score": "points"},
        "spline": {"formula": "ns(a, 2)"},
        "coded": {"formula": "factor(code)"},
    }
    settings = config() | {"models": models, "lack_of_fit": False, "cross_validation": {"folds": 2, "repeats": 1}}
    folder, _ = workflow(settings, frame, last="sharing")
    export, own = map(folder.load, (EXPORT, FILES))
    assert export.left_out.keys() == {"models/spline.json", "models/coded.json"}
    assert "[T.7]" not in files_of(export)["coefficients.csv"]
    for name in ("plain", "filled", "trees", "score"):
        text, scores = export.records[f"models/{name}.json"], []
        assert not [end for end in (frame.a.min(), frame.a.max()) if f"{end:.8f}"[:-1] in text]
        for content in (text, own[f"models/{name}.json"]):
            (tmp_path / "m.json").write_text(content)
            scores.append(fitreport.predict(tmp_path / "m.json", frame))
        pd.testing.assert_frame_equal(*scores)


def test_the_term_for_a_gap_in_a_few_rows_is_shown_nowhere(workflow):
    frame = people(200)
    frame = frame.assign(a=frame.a.mask(frame.index < 30), b=frame.b.mask(frame.index % 70 == 0))
    frame = frame.assign(g=frame.g.mask(frame.index % 60 == 1))
    models = {name: {"formula": terms, "impute": "indicator"} for name, terms in {"a": "a", "b": "b", "g": "g"}.items()}
    folder, _ = workflow(config() | {"models": models, "lack_of_fit": False, "bin_rows": True}, frame, last="sharing")
    export = folder.load(EXPORT)
    assert export.left_out.keys() == {"models/b.json", "models/g.json"}
    table = pd.read_csv(io.StringIO(files_of(export)["coefficients.csv"]))
    assert set(table.term[table.estimate.isna()]) == {"missing(b)", "g[T.(missing)]"}
    lines = [line.expression for model in folder.load(SHOWN).models for line in model.summary.written.lines]
    assert [each for each in lines if "missing" in each] == ["`missing(a)`"]
