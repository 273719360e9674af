from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from fitreport.cli import main
from fitreport.config.schema import Config
from fitreport.data.ingest import ingest
from fitreport.data.request import request_of
from fitreport.data.starter import starter_config
from fitreport.errors import InputError
from fitreport.formula import learn


def test_the_starter_runs_and_leaves_out_what_cannot_predict(tmp_path):
    random, n = np.random.default_rng(1), 100
    bad = random.random(n) < 0.3
    pd.DataFrame(
        {
            "CustomerId": random.permutation(n),
            "name": [f"person {row}" for row in range(n)],
            'dose: "mg" #1': random.random(n),
            "sex": random.choice(["f", "m"], n),
            "country": "NZ",
            "sparse": np.where(random.random(n) < 0.9, np.nan, random.random(n)),
            "written_off": bad * (1 + random.random(n)),
            "outcome": np.where(bad, "bad", "good"),
        }
    ).to_csv(tmp_path / "my data.csv", index=False)
    folder = tmp_path / "configs"
    folder.mkdir()
    config = Config.model_validate(yaml.safe_load(starter_config(tmp_path / "my data.csv", folder)))
    ingested = ingest(request_of(config, folder))
    assert config.data.path == "../my data.csv"
    assert ingested.rows.cases.outcome.tolist() == bad.tolist()
    encoding = learn(ingested.sources["model"], ingested.frame, ingested.rows.cases.row)
    assert encoding.formula.columns == ('dose: "mg" #1', "sex")


def test_a_count_of_the_rows_is_proposed_when_there_is_nothing_else(tmp_path):
    (tmp_path / "flips.csv").write_text("trial,head\n1,0\n2,1\n3,0\n4,1\n")
    assert 'formula: "trial"' in starter_config(tmp_path / "flips.csv", tmp_path)


def test_a_file_with_no_two_valued_column_is_refused(tmp_path):
    (tmp_path / "data.csv").write_text("a,b\n1,4\n2,5\n3,6\n")
    with pytest.raises(InputError, match="no column has exactly two values"):
        starter_config(tmp_path / "data.csv", tmp_path)


def proposed(frame, folder, **options):
    frame.to_csv(folder / "data.csv", index=False, **options)
    config = Config.model_validate(yaml.safe_load(starter_config(folder / "data.csv", folder)))
    return config, ingest(request_of(config, folder))


def test_a_file_with_no_header_gets_names_and_keeps_its_first_row(tmp_path):
    frame = pd.DataFrame({"x": np.random.default_rng(1).random(60), "sex": [0, 1] * 30, "grade": [0, 1, 2] * 20})
    config, ingested = proposed(frame, tmp_path, header=False)
    assert (config.data.outcome, config.data.classes, ingested.summary.rows_used) == ("column_3", ["0", "1", "2"], 60)


def test_scores_become_models_and_telltale_gaps_are_left_out(tmp_path):
    random = np.random.default_rng(1)
    y = np.arange(200) % 10 > 0
    frame = pd.DataFrame({"x": random.random(200), "boat": np.where(y, random.integers(9, size=200), np.nan)})
    config, _ = proposed(frame.assign(pred1=random.random(200), y=y), tmp_path)
    assert (config.models["model"].formula, config.models["pred1"].score) == ("x", "pred1")


def scored():
    random = np.random.default_rng(1)
    chance = random.random(200)
    return pd.DataFrame({"bought": (random.random(200) < chance) * 1, "x": random.random(200), "prob": chance})


@pytest.mark.parametrize("name", [".pred_class", "pred", "y_pred", "yhat", "PredictedLabel", "class"])
def test_a_predicted_class_is_neither_outcome_nor_predictor(name, tmp_path):
    frame = scored().assign(**{name: lambda frame: (frame.prob > 0.5) * 1})
    config, _ = proposed(frame if name == "class" else frame.drop(columns="prob"), tmp_path)
    assert (config.data.outcome, config.models["model"].formula) == ("bought", "x")


def test_a_predicted_class_alone_is_no_outcome(tmp_path):
    with pytest.raises(InputError, match="predicted class"):
        proposed(scored().rename(columns={"bought": "pred"}), tmp_path)


def test_of_two_class_probabilities_only_the_events_is_judged(tmp_path):
    config, _ = proposed(scored().assign(pred_0=lambda frame: 1 - frame.prob), tmp_path)
    assert list(config.models) == ["model", "prob"]


def test_the_terminal_and_the_config_say_what_is_left_out_and_that_gaps_are_filled(tmp_path, monkeypatch, capsys):
    frame, row = scored(), np.arange(200)
    frame = frame.assign(x=frame.x.mask(row < 50), debt=frame.prob.mask(row >= 30)).drop(columns="prob")
    frame.to_csv(tmp_path / "~loans.csv", index=False)
    monkeypatch.chdir(tmp_path)
    assert main(["init", "~loans.csv"]) == 0
    text = Path("config.yaml").read_text()
    for said in (capsys.readouterr().err, text):
        assert "Left out debt: it is missing in 85% of the rows. Alone, gaps included, it has an AUC of" in said
        assert "Rows with a gap in a predictor (50) are kept, by `impute: indicator`" in said
    assert ingest(request_of(Config.model_validate(yaml.safe_load(text)), tmp_path)).summary.rows_used == 200


def test_init_offers_the_keys_of_a_layout_as_flags(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("y,x,note\n0,1,a\n1,2\n0,3\n1,1,b\n")
    assert main(["init", "a.csv"]) == 2
    assert "add --pad-short-rows" in capsys.readouterr().err
    assert main(["init", "a.csv", "--pad-short-rows"]) == 0
    assert yaml.safe_load(Path("config.yaml").read_text())["data"]["pad_short_rows"] is True


def test_columns_of_one_name_are_said_to_be_left_out(tmp_path):
    (tmp_path / "a.csv").write_text("x,n,n,y\n1,5,5,0\n4,6,6,1\n2,8,8,1\n3,7,7,0\n")
    told = []
    text = starter_config(tmp_path / "a.csv", tmp_path, told.append)
    assert all("Left out n: 2 columns have this name" in said for said in (text, " ".join(told)))


def test_a_status_of_1_and_2_beside_a_time_is_followed_up(tmp_path):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"time": np.arange(5, 505, 5), "status": 1 + (random.random(100) < 0.7)})
    config, _ = proposed(frame.assign(sex=random.integers(1, 3, 100)), tmp_path)
    assert (config.data.outcome, config.data.positive, config.models["model"].formula) == ("status", ["2"], "sex")
    assert (config.data.follow_up.column, config.data.follow_up.horizon) == ("time", 200)


@pytest.mark.parametrize("name", ["p_tau", "p53", "proBNP"])
def test_a_biomarker_under_1_is_a_predictor(name, tmp_path):
    config, _ = proposed(
        scored().assign(**{name: lambda frame: frame.x**6, "p_buy": lambda frame: frame.prob}), tmp_path
    )
    assert (config.models["model"].formula, list(config.models)[1:]) == (f"x + {name}", ["prob", "p_buy"])


def test_a_confidence_and_its_class_are_left_out(tmp_path):
    frame = scored().assign(label=lambda frame: (frame.prob > 0.5) * 1, score=lambda frame: abs(frame.prob - 0.5) + 0.5)
    config, _ = proposed(frame.drop(columns="prob").rename(columns={"bought": "actual"}), tmp_path)
    assert (config.data.outcome, config.models["model"].formula, len(config.models)) == ("actual", "x", 1)


def test_a_missing_code_is_proposed_unless_it_is_real_in_another_column(tmp_path):
    frame = scored().assign(x=lambda frame: frame.x.mask(frame.index < 3, 99))
    config, ingested = proposed(frame, tmp_path)
    assert (config.data.missing, ingested.summary.dropped) == (["99"], {"missing value in x": 3})
    config, _ = proposed(frame.assign(pulse=60 + frame.index % 70), tmp_path)
    assert (config.data.missing, config.models["model"].formula) == (None, "pulse")
