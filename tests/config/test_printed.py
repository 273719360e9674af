import pytest

from fitreport.config.loading import check_config

GLM = {"formula": "a"}
OF_FILES = {"pad_short_rows", "value_labels", "split_clusters", "unseen_levels"}


def printed(model=GLM, data=None, **keys):
    config = check_config({"data": {"path": "d.csv"} | (data or {}), "models": {"m": model}} | keys)
    assert check_config(config.as_written()).model_dump() == config.model_dump()
    return config.as_written()


@pytest.mark.parametrize(
    ("model", "defaults"),
    [
        (GLM, {"link": "logit", "method": "maximum_likelihood"}),
        (GLM | {"penalty": "lasso"}, {"link": "logit"}),
        (GLM | {"coefficients": {"a": 1}}, {"link": "logit"}),
        (GLM | {"learner": "forest", "settings": {"trees": 5}}, {}),
        (GLM | {"learner": "boosting", "settings": {}}, {"settings": {"learning_rate": 0.1}}),
        ({"score": "p"}, {"direction": "higher"}),
        ({"frozen": "m.json"}, {}),
    ],
)
def test_a_model_shows_only_the_defaults_of_its_kind(model, defaults):
    assert printed(model)["models"]["m"] == model | defaults


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({}, {"pad_short_rows"}),
        ({"path": "d.PARQUET"}, set()),
        ({"path": "d.dta"}, {"value_labels"}),
        ({"path": "d.xlsx", "holdout": {"fraction": 0.3}}, {"unseen_levels"}),
        ({"path": "d.pq", "holdout": {"path": "new.csv"}}, {"pad_short_rows", "split_clusters", "unseen_levels"}),
        ({"path": "d.pq", "pad_short_rows": True}, {"pad_short_rows"}),
    ],
)
def test_the_data_shows_the_keys_that_apply_or_were_changed(data, shown):
    assert printed(data=data)["data"].keys() & OF_FILES == shown


def test_what_an_inconclusive_check_does_is_shown_only_with_checks():
    assert "when_inconclusive" not in printed()
    assert printed(checks=[{"measure": "auc", "at_least": 0.5}])["when_inconclusive"] == "warn"
