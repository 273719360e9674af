import pytest

from fitreport.config.loading import check_config
from fitreport.errors import InputError
from fitreport.runner.analysis import Analysis

VALID = "data: {path: d.csv, positive: no}\nmodels:\n  m: {formula: y ~ x}\n"


def load(tmp_path, text):
    (tmp_path / "c.yaml").write_text(text)
    return Analysis.load(tmp_path / "c.yaml").config


def test_scalars_mean_what_was_typed(tmp_path):
    config = load(tmp_path, VALID + "threshold: 1e-3\ntitle: 010\n")
    assert (config.data.positive, config.threshold, config.title) == (["no"], 0.001, "010")


def test_all_mistakes_come_at_once_each_with_its_key(tmp_path):
    with pytest.raises(InputError) as caught:
        load(
            tmp_path,
            VALID
            + "  n: {formula: x, link: logitt}\ntreshold: 1\nthreshold: yuoden\nbootstrap: {seed: -1}\nlevel: 1\n",
        )
    message = str(caught.value)
    assert "5 mistakes" in message
    for part in (
        "models.n.link:",
        "'logit'?",
        "treshold: unknown key. Did you mean 'threshold'?",
        "'youden'?",
        "bootstrap.seed:",
    ):
        assert part in message
    assert "belongs under `bootstrap`" in message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID + "  m: {score: p}\n", "line 4.*given twice"),
        (VALID + "threshold: min_cost\n", "needs `costs`"),
        (VALID + "threshold: .nan\n", "threshold"),
        (VALID + "title: !!python/object/apply:os.getcwd []\n", "not valid YAML"),
        ("models: {m: {}}\n", "data: this key is required"),
        ("", "is not a config"),
    ],
)
def test_a_faulty_config_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{k}: &a{k} [*a{k - 1}, *a{k - 1}, *a{k - 1}, *a{k - 1}]\n" for k in range(1, 18))


@pytest.mark.parametrize(
    "text",
    [BOMB, "a: &a [*a]", "a: " + "[" * 5000 + "]" * 5000, "#" * 300_000, VALID + "bootstrap: {replicates: 1000000000}"],
    ids=["aliases", "cycle", "nesting", "size", "replicates"],
)
def test_a_config_past_a_limit_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"limits|larger than|100000"):
        load(tmp_path, text)


def test_ordinary_aliases_a_byte_order_mark_and_windows_line_ends_are_fine(tmp_path):
    text = "\ufeffdata: {path: d.csv}\r\nmodels:\r\n  a: &a {formula: y ~ x}\r\n  b: {<<: *a, link: probit}\r\n"
    assert load(tmp_path, text).models["b"].formula == "y ~ x"


def test_strata_outside_a_cox_model_are_refused():
    with pytest.raises(InputError, match=r"strata\(\) belongs to a Cox model"):
        check_config({"data": {"path": "a.csv"}, "models": {"m": {"formula": "y ~ x + strata(g)"}}}, "c.yaml")
