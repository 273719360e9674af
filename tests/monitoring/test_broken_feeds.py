"""A broken feed fails a schedule that has no checks of its own, with a line that says what broke."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from samples import config, simulated

from fitreport import artifacts
from fitreport.cli import main
from fitreport.cli.failures import failure_lines
from fitreport.stages.declarations import FILES
from fitreport.stored.summary import RunSummary

DESIGNS = {
    "plain": {},
    "sampling weights": {"weights": {"column": "w", "kind": "sampling"}},
    "counts": {"trials": "w"},
    "clusters": {"cluster": "site"},
}
FAULTS = {
    "drift": (lambda rows: rows.assign(b=rows.b + 1.5), "The input “b” drifted: the PSI is "),
    "stuck": (lambda rows: rows.assign(b=0.0), "The input “b” is stuck at one value, which 100% of the rows have"),
    "unscored": (lambda rows: rows.assign(p=rows.p.mask(rows.index % 5 < 2)), "There is no score in 4"),
    "few rows": (lambda rows: rows.head(15), " scored cases, under a fifth of the usual "),
}


def batch(seed):
    rows = simulated(2500, seed)
    return rows.assign(w=1 + rows.index % 3, site=np.random.default_rng(seed).integers(20, size=len(rows)))


@pytest.fixture(scope="module", params=DESIGNS)
def monthly(request, approve, tmp_path_factory):
    """The config for February, after a baseline and a January with nothing wrong."""
    settings = config(data=DESIGNS[request.param], lack_of_fit=False)
    settings["models"] = {"m": {"score": "p", "columns": ["a", "b", "g"]}}
    settings |= {"baseline": approve(settings, batch(0)), "history": str(tmp_path_factory.mktemp("history"))}
    january = artifacts.load(
        Path(approve(settings | {"as_of": "2026-01-28"}, batch(1).assign(y=None))) / "summary.json", RunSummary
    )
    assert not failure_lines(january, False)
    return settings | {"as_of": "2026-02-28"}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_fails_before_the_outcomes_are_in(monthly, workflow, fault):
    broken, line = FAULTS[fault]
    files = workflow(monthly, broken(batch(2)).assign(y=None))[0].load(FILES)
    assert line in "\n".join(failure_lines(artifacts.from_json(files["summary.json"], RunSummary), False))


@pytest.mark.parametrize("monthly", ["plain"], indirect=True)
@pytest.mark.usefixtures("undrawn")
def test_the_command_exits_with_3_and_the_report_shows_the_shares(monthly, tmp_path, capsys, without_snakemake):
    FAULTS["unscored"][0](batch(3)).drop(columns="a").to_csv(tmp_path / "data.csv", index=False)
    settings = monthly | {"report": {"formats": ["html"], "sections": ["baseline", "checks"]}, "history": None}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings))
    arguments = ["--data", str(tmp_path / "data.csv"), "--out", str(tmp_path / "out"), "--quiet"]
    assert main(["run", str(tmp_path / "config.yaml"), *arguments]) == 3
    printed = capsys.readouterr().err
    assert "There is no score in 40% of the rows, up from 0% (limit 5%)." in printed
    assert "The input “a” is not in the file." in printed
    assert "Outside the range" in (tmp_path / "out/report.html").read_text()
