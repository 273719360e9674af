import json

import numpy as np
from samples import config, row, simulated

from fitreport.cli import main
from fitreport.report.topics import data, size
from fitreport.report.views import view_of


def standing(analyse, frame, **keys):
    view = view_of(*analyse(config(lack_of_fit=False, **keys), frame))
    paragraph = size.standing(view)
    assert paragraph in data.build(view).blocks
    return paragraph.text, view.findings


def test_a_validation_is_held_against_what_the_command_asks_for(analyse, capsys):
    text, findings = standing(analyse, frame := simulated(), score="p")
    main(["size", "--prevalence", str(frame.y.mean()), "--auc", str(row(findings, "auc").estimate), "--json"])
    asked = json.loads(capsys.readouterr().out)
    assert f"about {asked['rows']:,} cases with {asked['events']:,} events" in text
    assert text.endswith("the study has 300, which is too few.")


def test_a_score_that_is_no_probability_needs_only_its_auc(analyse):
    text, _ = standing(analyse, simulated(600), score="a")
    assert "the AUC is 0.1 wide" in text and text.endswith("enough.")


def test_a_holdout_has_both_standings_and_a_fit_alone_has_one(analyse):
    text, _ = standing(analyse, simulated(1000), formula="a + b", data={"holdout": {"fraction": 0.2}})
    assert "the fit had 800, which is enough" in text and "the holdout has 200, which is too few" in text
    assert "validate" not in standing(analyse, simulated(), formula="a + b")[0]


def test_copies_do_not_make_a_study_large_enough(analyse):
    frame = simulated(100).assign(person=np.arange(100))
    text, _ = standing(analyse, frame.loc[frame.index.repeat(30)], score="p", data={"cluster": "person"})
    assert "has 3,000 of another kind, and its intervals are not all as narrow" in text
