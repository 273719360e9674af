"""The real command, through Snakemake. One folder is taken through a series of changes, as each run costs seconds."""

import json
import os
import re
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from pypdf import PdfReader
from samples import COINS

from fitreport import artifacts
from fitreport.cli import main

CONFIG = {
    "data": {"path": "coins.csv"},
    "models": {"m": {"formula": "head ~ trial"}},
    "costs": {"false_positive": 50, "false_negative": 10},
    "bootstrap": {"replicates": 600},
    "lack_of_fit": False,
    "report": {"sections": ["costs"]},
}
ENVIRONMENT = os.environ | {"SOURCE_DATE_EPOCH": "1700000000"}
OUT = "a b; $(touch ran)"
IMPORTER = """
import fitreport

module review:
    snakefile: fitreport.SNAKEFILE
    config: %r

use rule * from review as review_*

rule all:
    default_target: True
    input: rules.review_all.input
    output: "copy.pdf"
    shell: "cp {input[1]:q} {output}"

rule clean:
    input: "raw.csv"
    output: "coins.csv"
    shell: "cp {input} {output}"
"""


def command(folder, *words):
    return subprocess.run([sys.executable, "-m", *words], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)


def run(folder, config, *flags, status=0):
    """The stages that ran, or the message."""
    (folder / "c.yaml").write_text(yaml.safe_dump(config))
    progress = folder / "results/work/logs/progress.log"
    progress.unlink(missing_ok=True)
    done = command(folder, "fitreport", "run", "c.yaml", *flags)
    assert done.returncode == status, done.stderr
    log = progress.read_text().splitlines() if progress.exists() else []
    return done.stderr if status else {line.split()[1] for line in log if line.startswith("stage")}


def published(out):
    manifest = json.loads((out / "manifest.json").read_text())
    assert {name: artifacts.sha256(out / name) for name in manifest["outputs"]} == manifest["outputs"]
    return manifest


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """Its folder, the stages that ran, and its manifest. The jobs were forked, on one core."""
    folder = tmp_path_factory.mktemp("first")
    COINS.to_csv(folder / "coins.csv", index=False)
    return folder, run(folder, CONFIG, "--cores", "1"), published(folder / "results")


def test_each_change_reruns_what_depends_on_it_and_bad_input_harms_nothing(first_run):
    folder, stages, _ = first_run

    def replace_by_older(data):
        data.to_csv(folder / "coins.csv", index=False)
        os.utime(folder / "coins.csv", (1e9, 1e9))

    out = folder / "results"
    assert {"ingest", "fit", "thresholds", "bootstrap", "roc", "costs", "pdf"} <= stages
    assert "0.75" in PdfReader(out / "report.pdf").pages[0].extract_text()
    assert run(folder, CONFIG) == set()
    assert {path.name for path in out.iterdir()} == {"work", "manifest.json"} | {
        name.partition("/")[0] for name in published(out)["outputs"]
    }

    (out / "measures.csv").unlink()
    assert run(folder, CONFIG) == {"publish"}
    dearer = CONFIG | {"costs": {"false_positive": 5, "false_negative": 10}}
    stages = run(folder, dearer | {"report": {"sections": ["costs"], "formats": ["docx"]}})
    assert {"costs", "docx"} <= stages
    assert not stages & {"ingest", "fit", "pdf"}
    assert [path.name for path in out.glob("report.*")] == ["report.docx"]
    assert "report.docx" in published(out)["outputs"]
    dearer["report"] = {"sections": ["costs"], "formats": ["html"]}

    before = published(out)
    replace_by_older(COINS.rename(columns={"trial": "trail"}))
    message = run(folder, dearer, status=2)
    assert "Did you mean 'trail'?" in message
    assert "Traceback" not in message
    assert published(out) == before

    replace_by_older(COINS.head(90))
    run(folder, dearer)
    assert published(out)["rows"]["used"] == 90


def test_an_importer_gets_new_figures_when_its_file_changes_and_the_bytes_of_forked_jobs_on_one_core(
    tmp_path, first_run
):
    def snakemake(*words, **changes):
        (tmp_path / "Snakefile").write_text(IMPORTER % (CONFIG | changes | {"out": OUT, "shards": 1}))
        done = command(tmp_path, "snakemake", "--cores", "2", *words)
        assert done.returncode == 0, done.stderr
        return set(re.findall(r"rule (\w+):", done.stdout + done.stderr))

    out = tmp_path / OUT
    COINS.head(60).to_csv(tmp_path / "raw.csv", index=False)
    assert snakemake("--until", "review_ingest") == {"clean", "review_plan", "review_ingest"}
    assert len(pd.read_parquet(out / "work/ingest/rows.parquet")) == 60

    COINS.to_csv(tmp_path / "raw.csv", index=False)
    snakemake()
    assert published(out)["rows"]["used"] == 100
    assert "0.75" in PdfReader(tmp_path / "copy.pdf").pages[0].extract_text()
    assert not list(tmp_path.rglob("ran"))
    assert not (out / "work").stat().st_mode & 0o077
    rerun = snakemake("--dry-run", title="Other")
    assert rerun == {"all", "review_html", "review_pdf", "review_publish", "review_results"}
    assert published(out) == first_run[2]


def test_flags_stand_for_a_config_which_is_saved_and_runs(tmp_path, monkeypatch, without_snakemake, undrawn):
    COINS.to_csv(tmp_path / "coins.csv", index=False)
    flags = ["--outcome", "head", "--score", "trial", "--threshold", "60", "--replicates", "0"]
    monkeypatch.chdir(tmp_path)
    assert main(["run", "coins.csv", *flags]) == 0
    first = (tmp_path / "results/measures.csv").read_text()
    assert "score,external,,chosen,threshold,60," in first
    assert main(["run", "results/config.yaml"]) == 0
    assert (tmp_path / "results/measures.csv").read_text() == first
