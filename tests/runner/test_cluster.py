"""The workflow through an executor that submits its jobs. The cluster is a script that runs them on this machine."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from time import monotonic, sleep

import pytest
import yaml
from samples import COINS
from shortcuts import without_snakemake

from fitreport import artifacts
from fitreport.cli import main
from fitreport.errors import InputError
from fitreport.resources import SNAKEFILE
from fitreport.runner import cluster
from fitreport.runner.direct import prepare

CONFIG = {
    "data": {"path": "coins.csv"},
    "models": {"m": {"formula": "head ~ trial"}},
    "bootstrap": {"replicates": 500},
    "lack_of_fit": False,
    "report": {"sections": ["threshold"], "formats": ["html"]},
}
ENVIRONMENT = os.environ | {"SOURCE_DATE_EPOCH": "1700000000"}
PATIENCE_SECONDS = 300
# Takes a job's log, threads, memory, minutes and script. The second shard to be submitted never leaves the queue.
SUBMIT = """#!/bin/sh
here=$(dirname "$0")
echo "$1 $2 $3 $4" >> "$here/submitted"
if [ "${1#*logs/bootstrap}" != "$1" ] && [ "$(grep -c bootstrap "$here/submitted")" = 2 ]; then
    touch "$here/stuck"
else
    sh "$5" >> "$here/jobs.log" 2>&1 &
fi
echo $$
"""


@pytest.fixture
def folder(tmp_path):
    COINS.to_csv(tmp_path / "coins.csv", index=False)
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(CONFIG))
    (tmp_path / "submit").write_text(SUBMIT)
    (tmp_path / "submit").chmod(0o755)
    return tmp_path


def executor(folder, jobs):
    request = "{log} {threads} {resources.mem_mb} {resources.runtime}"
    return [
        # A rule that declared nothing would show these, and not Snakemake's own plausible defaults.
        *("--default-resources", "mem_mb=1", "runtime=1"),
        *("--executor", "cluster-generic", "--jobs", str(jobs), "--seconds-between-status-checks", "1"),
        *("--cluster-generic-submit-cmd", f"'{folder}/submit' {request}"),
    ]


def run(folder, *flags, status=0):
    command = [sys.executable, "-m", "fitreport", "run", "c.yaml", *flags]
    done = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def kill_snakemake_at_the_second_shard(folder):
    """It has one job out at a time, so by then the first shard is finished and no job is running."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE), "--configfile", "c.yaml"]
    command += ["--config", "shards=2", "--until", "bootstrap", *executor(folder, jobs=1)]
    deadline = monotonic() + PATIENCE_SECONDS
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, process_group=0) as snakemake:
        try:
            while not (folder / "stuck").exists():
                assert snakemake.poll() is None
                assert monotonic() < deadline
                sleep(0.05)
        finally:
            if snakemake.poll() is None:
                os.killpg(snakemake.pid, signal.SIGKILL)


def submitted(folder):
    """Each job's name, threads, memory and minutes, in order."""
    lines = map(str.split, (folder / "submitted").read_text().splitlines())
    return [(Path(log).stem, *map(int, request)) for log, *request in lines]


def test_a_killed_run_resumes_from_its_finished_shards_and_gives_the_bytes_of_a_local_run(folder, monkeypatch):
    kill_snakemake_at_the_second_shard(folder)
    *finished, stuck = [name for name, *_ in submitted(folder)]
    assert {*finished, stuck} == {"ingest", "fit-0", "thresholds", "bootstrap-0", "bootstrap-1"}

    # A submitted job takes seconds to start, so the cluster goes only as far as the first that joins the shards.
    progress = run(folder, "--shards", "2", "--", *executor(folder, jobs=2), "--until", "classify")
    assert [name for name, *_ in submitted(folder)[len(finished) + 1 :]] == [stuck, "classify"]
    assert "Resampling" in progress
    assert "Resampling" not in run(folder, "--shards", "2")
    assert all(threads == 1 and memory >= 1000 and minutes >= 30 for _, threads, memory, minutes in submitted(folder))

    monkeypatch.chdir(folder)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", ENVIRONMENT["SOURCE_DATE_EPOCH"])
    with without_snakemake():
        assert main(["run", "c.yaml", "--shards", "1", "--out", "local"]) == 0
    receipt = artifacts.load(folder / "local/work/publish/receipt.json", dict[str, str])
    assert {"report.html", "measures.csv", "manifest.json"} <= receipt.keys()
    assert {name: artifacts.sha256(folder / "results" / name) for name in receipt} == receipt


def test_a_job_that_refuses_its_input_does_not_use_up_its_retries(folder):
    COINS.drop(columns="trial").to_csv(folder / "coins.csv", index=False)
    message = run(folder, "--quiet", "--", "--retries", "2", *executor(folder, jobs=1), status=2)
    assert "trial" in message
    # On a busy machine, the first retry can be quicker than the interrupt.
    assert [name for name, *_ in submitted(folder)] in (["ingest"], ["ingest", "ingest"])


def test_a_failure_that_left_no_log_points_to_snakemakes_output(folder):
    (folder / "submit").write_text("#!/bin/sh\necho 'the queue is closed' >&2\nexit 1\n")
    message = run(folder, "--", "--latency-wait", "0", *executor(folder, jobs=1), status=1)
    assert "the queue is closed" in message
    assert message.rstrip().endswith("See Snakemake's output above.")


@pytest.mark.parametrize("shards", [0, -1, 2.5, "many"])
def test_plain_snakemake_refuses_shards_that_are_not_a_count(folder, capsys, shards):
    with pytest.raises(SystemExit, match="2"):
        prepare([folder / "c.yaml"], folder / "results", {"shards": shards})
    assert "give a whole number" in capsys.readouterr().err


def test_slurm_without_its_plugin_names_the_extra(monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[slurm\]"):
        cluster.slurm_arguments()


def test_slurm_without_sbatch_says_where_to_run(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "find_spec", lambda name: name)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="login node"):
        cluster.slurm_arguments()
