"""The stored verdicts, the warnings and the leading model."""

import io
import json
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated

import fitreport
from fitreport.evaluation import questions
from fitreport.evaluation.questions.protocol import Verdict
from fitreport.monitoring.portfolio import standings
from fitreport.report import portfolio
from fitreport.report.topics.pooled import answer as pooled_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.view import View
from fitreport.stages import declarations as declared
from fitreport.stored.baseline import load_summary
from fitreport.stored.record import Record

DATA = simulated(400)
QUESTIONS = ["data", "ranking", "calibration", "fit", "value", "new_rows", "groups", "drift"]


def verdicts(settings, frame):
    return fitreport.tables(settings, frame)["verdicts"].set_index("question")


def test_the_table_and_the_summary_have_a_verdict_for_each_model_and_question(workflow):
    models = {"backwards": {"score": "q"}, "true": {"score": "p"}}
    frame = DATA.assign(q=1 - DATA.p)
    files = workflow(config() | {"models": models}, frame)[0].load(declared.FILES)
    table, summary = pd.read_csv(io.StringIO(files["verdicts.csv"])), json.loads(files["summary.json"])
    assert list(zip(table.model, table.question, strict=True)) == [(m, q) for m in models for q in QUESTIONS]
    assert list(table.verdict[table.question == "ranking"]) == ["fail", "pass"]
    assert table.reason.notna().all()
    assert (summary["lead_model"], [row["verdict"] for row in summary["verdicts"]]) == ("true", list(table.verdict))


def test_a_batch_with_no_outcomes_has_every_row_and_passes_nothing():
    table = verdicts(config(score="p"), DATA.assign(y=None))
    assert (list(table.index), set(table.verdict)) == (QUESTIONS, {"not_examined"})
    assert table.reason["ranking"] == "It awaits the outcomes."


@pytest.mark.parametrize(("lost", "verdict"), [(0, "pass"), (40, "fail"), (240, "fail")])
def test_the_data_are_judged_by_the_loss_of_rows(lost, verdict):
    found = fitreport.tables(config(score="p"), DATA.assign(p=DATA.p.mask(DATA.index < lost)))
    assert found["verdicts"].verdict[0] == verdict
    assert list(found["warnings"].topic) == (["data"] if lost else [])


def test_a_small_group_is_never_named_and_decides_nothing_where_the_report_hides_it():
    rare = DATA.index < 4
    frame = DATA.assign(g=np.where(rare, "Zed", "u"), p=np.where(rare, 0.99, DATA.p / 2), y=None)
    shown, hidden = (
        verdicts(config(score="p", fairness={"g": "u"}, threshold=0.5, bin_rows=each), frame) for each in (False, True)
    )
    assert (shown.verdict["groups"], hidden.verdict["groups"]) == ("fail", "inconclusive")
    assert "Zed" not in shown.to_csv()
    assert np.isnan(shown.estimate["groups"])


def test_page_one_and_the_sections_answer_for_the_recalibrated_model(analyse):
    models = {"m": {"score": "p", "recalibrate": "slope"}}
    view = View(
        *analyse(
            config(pool="site", lack_of_fit=False) | {"models": models}, DATA.assign(p=DATA.p / 2, site=DATA.index % 4)
        )
    )
    assert (view.by_auc[0].name, view.findings.lead_model) == ("m (before)", "m")
    assert "for “m”" in pooled_answer.answer(view)
    assert subgroups_answer.answer(view).startswith("For “m”:")
    assert view.front_runners(1) == [view.lead]


def test_doubt_about_a_new_centre_keeps_new_rows_from_passing(analyse):
    frame = DATA.assign(site=DATA.index % 3, p=DATA.p.where(DATA.index % 3 > 0, 0.5 + DATA.index / 1e4))
    settings = config(score="p", pool="site", data={"holdout": {"fraction": 0.7}})
    found = View(*analyse(settings, frame)).verdicts.new_rows
    assert found.verdict != "pass"
    assert "centre" in found.reason


def test_evaluate_raises_the_warnings_of_its_run_at_the_callers_line():
    with pytest.warns(fitreport.ReportWarning, match="nothing corrects for fitting or tuning") as caught:
        fitreport.evaluate(DATA.y, DATA.p, threshold="youden", replicates=0)
    assert {each.filename for each in caught} == {__file__}


def test_a_question_added_as_the_docs_show_gets_its_row(monkeypatch, workflow):
    @dataclass(frozen=True, kw_only=True)
    class EventsVerdict(Verdict):
        needs: ClassVar[str] = "discrimination"

        @classmethod
        def judge(cls, evidence):
            events = evidence.figures.observed("events")
            if events.estimate >= 100:
                return cls(verdict="pass", reason="There are at least 100 events.", figure=events)
            return cls(verdict="inconclusive", reason="There are fewer than 100 events.", figure=events)

    @dataclass(frozen=True)
    class More(questions.Verdicts):
        events: EventsVerdict

    monkeypatch.setattr(questions, "Verdicts", More)
    files = workflow(config(score="p"), DATA)[0].load(declared.FILES)
    assert f"m,events,pass,external,events,{DATA.y.sum()},,,There are at least 100 events." in files["verdicts.csv"]


def test_the_portfolio_keeps_a_failed_question_until_a_later_batch_examines_it(workflow):
    def record(frame, as_of):
        files = workflow(config(score="p", as_of=as_of), frame)[0].load(declared.FILES)
        return load_summary(files["summary.json"].encode(), as_of)

    records = [record(DATA.assign(p=DATA.p / 2), "2025-01-31"), record(DATA.assign(y=None), "2025-02-28")]
    [standing] = standings("history", [Record(each, None, "") for each in records], date(2025, 3, 1))
    found = portfolio.rows_of([(standing, "")])
    assert ",calibration," in portfolio.table(found, date(2025, 3, 1)).splitlines()[1]
    assert "faults in calibration" in portfolio.page(found, date(2025, 3, 1))
