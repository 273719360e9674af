"""Hostile text, kills, a full disk and two runs at once."""

import csv
import errno
import json
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml
from pypdf import PdfReader
from samples import config, simulated

from fitreport import artifacts
from fitreport.cli import main
from fitreport.stages import publish

TEXTS = ["<script>alert(1)</script>", "{{ 7*7 }} {x}", "$a_{b}$ \\frac", "=1+1", "../é 中文 \"q\" 'r'; $(touch ran)"]


def start(folder, *flags):
    command = [sys.executable, "-m", "fitreport", "run", "c.yaml", *flags]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)


def finish(process):
    assert process.wait(240) == 0, process.stderr.read()
    process.stderr.close()


def whole(out):
    """The manifest, once every file that it lists is found to match it."""
    manifest = json.loads((out / "manifest.json").read_text())
    assert {name: artifacts.sha256(out / name) for name in manifest["outputs"]} == manifest["outputs"]
    return manifest


def test_users_text_stays_text_everywhere(tmp_path):
    folder = tmp_path / "{a} $HOME 'é'"
    folder.mkdir()
    data = simulated(200)
    data = pd.DataFrame({"y": data.y, TEXTS[1]: data.a, TEXTS[3]: data.p, TEXTS[0]: (TEXTS * 40)})
    data.to_csv(folder / "{d} $x.csv", index=False)
    models = {
        TEXTS[4]: {"formula": f"`{TEXTS[1]}` + `{TEXTS[0]}`"},
        TEXTS[3]: {"score": TEXTS[3]},
        TEXTS[2]: {"formula": f"`{TEXTS[3]}`"},
    }
    costs = {
        "false_positive": 1,
        "false_negative": 2,
        "currency": "$",
        "alternatives": {TEXTS[0]: {"fpr": 0.1, "fnr": 0.2}},
    }
    settings = config(
        replicates=50, title=" ".join(TEXTS), subgroups=[TEXTS[0]], costs=costs, data={"path": "{d} $x.csv"}
    )
    (folder / "c.yaml").write_text(yaml.safe_dump(settings | {"models": models}))
    finish(start(folder, "--out", "{out} $(touch ran)"))

    out = folder / "{out} $(touch ran)"
    assert sorted(path.name for path in folder.iterdir()) == ["c.yaml", "{d} $x.csv", out.name]
    assert not list(tmp_path.rglob("ran"))
    page = (out / "report.html").read_text()
    assert "<script>alert" not in page
    assert "{{ 7*7 }} {x}" in page
    assert "<script>alert(1)</script>" in PdfReader(out / "report.pdf").metadata.title
    for figure in (out / "figures").glob("*.svg"):
        assert not [element for element in ElementTree.parse(figure).iter() if element.tag.endswith("script")]
    for table in out.glob("*.csv"):
        assert not [
            cell for line in csv.reader(table.read_text().splitlines()) for cell in line if cell.startswith("=")
        ]


def test_a_killed_run_leaves_the_earlier_report_and_two_runs_at_once_take_turns(tmp_path):
    simulated(100).to_csv(tmp_path / "d.csv", index=False)
    out = tmp_path / "results"

    def write(threshold):
        report = {"formats": ["html"], "sections": ["summary"]}
        settings = config(score="p", threshold=threshold, data={"path": "d.csv"}, report=report, lack_of_fit=False)
        (tmp_path / "c.yaml").write_text(yaml.safe_dump(settings))

    write(0.5)
    for process in [start(tmp_path), start(tmp_path)]:
        finish(process)
    before = whole(out)

    write(0.3)
    process = start(tmp_path)
    while "stage thresholds" not in (log := (out / "work/logs/progress.log").read_text()) or "publish" in log:
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.communicate()
    assert whole(out) == before

    finish(start(tmp_path))
    assert whole(out)["config"]["threshold"] == 0.3


@pytest.mark.parametrize("step", ["writing", "clearing", "placing"])
def test_a_publication_that_fails_at_any_step_leaves_the_earlier_results(tmp_path, monkeypatch, step):
    names = ["report.html", "figures/a.svg", "measures.csv", "manifest.json"]
    publish.swap(tmp_path, dict.fromkeys([*names, "figures/old.svg"], b"old"))
    real, place = (
        Path.replace,
        {"writing": "work/publish/staging/new", "clearing": "work/publish/staging/old", "placing": ""},
    )
    failures = [tmp_path / place[step] / "measures.csv"]

    def fails_once(path, target):
        if target in failures:
            failures.clear()
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, target)

    monkeypatch.setattr(Path, "replace", fails_once)
    with pytest.raises(OSError, match="No space"):
        publish.swap(tmp_path, dict.fromkeys(["grades.csv", *names], b"new"))
    assert {(tmp_path / name).read_bytes() for name in [*names, "figures/old.svg"]} == {b"old"}
    assert not (tmp_path / "grades.csv").exists()

    publish.swap(tmp_path, dict.fromkeys(names, b"new"))
    assert {(tmp_path / name).read_bytes() for name in names} == {b"new"}
    assert not (tmp_path / "figures/old.svg").exists()


def test_the_results_never_replace_the_data(tmp_path, capsys):
    simulated(50).to_csv(tmp_path / "measures.csv")
    assert main(["run", str(tmp_path / "measures.csv"), "--formula", "y ~ a", "--out", str(tmp_path)]) == 2
    assert "would replace" in capsys.readouterr().err
