"""Paths and values as shells and notebooks pass them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import simulated

import fitreport
from fitreport.cli import main
from fitreport.runner import launch
from fitreport.runner.plan import make_plan


@pytest.mark.parametrize(
    "words", ["run ~no.yaml", "run ~no.csv --formula y~a", "run c.yaml --data ~no.csv", "verify ~no", "export ~no x"]
)
def test_a_missing_path_with_a_tilde_gets_the_usual_message(finished, capsys, words):
    assert main(words.split()) == 2
    assert "~no" in capsys.readouterr().err


def test_an_empty_path_is_not_the_current_folder(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["run", "c.yaml", "--out", ""])
    assert "--out: give the name" in capsys.readouterr().err


def test_evaluate_takes_numpys_scalars_and_tables_of_one_column():
    data = simulated(50)
    expected = fitreport.evaluate(data.y, data.p, threshold=0.3, replicates=0, seed=2)
    options = {"threshold": np.float32(0.3), "replicates": np.int64(0), "seed": np.array(2), "positive": data.y.max()}
    pd.testing.assert_frame_equal(fitreport.evaluate(data[["y"]], data[["p"]].to_numpy(), **options), expected)
    for score in (Path("scores.csv"), np.float64(0.5), [[1], [2, 3]], data[["a", "p"]]):
        with pytest.raises(fitreport.InputError, match="must be one column"):
            fitreport.evaluate(data.y, score)


def test_run_takes_paths_and_numpys_values_anywhere_in_a_config(finished, monkeypatch):
    calls = []
    monkeypatch.setattr(launch, "launch", lambda analysis, out, options: calls.append(analysis))
    Path("d.csv").rename("~loans.csv")
    config = {
        "data": {"path": Path("~loans.csv"), "outcome": np.str_("y"), "positive": np.array([1])},
        "models": {"m": {"score": "p", "threshold": np.float32(0.3)}},
        "subgroups": pd.Index(["g"]),
        "baseline": finished,
        "bin_rows": np.True_,
    }
    assert fitreport.run(config, "~/out", as_of=np.datetime64("2026-03-31"), cores=np.int8(1)) == Path.home() / "out"
    [analysis] = calls
    assert (analysis.config.models["m"].threshold, analysis.config.data.positive) == (0.3, ["1"])
    assert str(Path("~loans.csv").absolute()).encode() in make_plan(analysis, finished)["plan/data.json"]
    for wrong in ({"config": 3}, {"config": config, "out": None}, {"config": config, "cores": 0}):
        with pytest.raises(fitreport.InputError, match="Give"):
            fitreport.run(**wrong)
