"""Findings and the decision: in the tables, on page one, through a history, and in the portfolio."""

import csv
import json
from datetime import date

import pytest
import yaml
from report.pages import render, words
from samples import config, simulated

import fitreport
from fitreport.cli import main
from fitreport.config.schema.oversight import QUESTIONS
from fitreport.errors import InputError
from fitreport.evaluation.questions import Verdicts
from fitreport.monitoring.audit import review_due
from fitreport.monitoring.portfolio import standings
from fitreport.report import portfolio
from fitreport.report.renderers import csv_tables
from fitreport.report.topics.summary import decision
from fitreport.report.views import view_of
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import plan_tables
from fitreport.stages.declarations import FILES, FINDINGS, HISTORY_RECORD, KEPT, SHAPE
from fitreport.stages.job import run_stages
from fitreport.stages.store import Memory
from fitreport.stored import history
from fitreport.stored.audit import Decision, StoredAudit
from fitreport.stored.baseline import load_summary

PLAIN = config(score="p", lack_of_fit=False)
FINDING = {"title": "Recalibrate", "severity": "high", "owner": "Ann", "due": "2026-02-15", "question": "calibration"}
TOO_LOW = simulated(600).assign(p=lambda frame: frame.p / 4)


@pytest.fixture
def month(tmp_path):
    """month(number, audit) runs that batch as far as the tables, keeps its record, and gives its view."""

    def plan(number, audit=None, file="monthly.yaml", **more):
        simulated(200, number).to_csv(tmp_path / "rows.csv", index=False)
        own = {"data": {"path": "rows.csv", "outcome": "y"}, "history": "history", "as_of": f"2026-0{number}-01"}
        (tmp_path / file).write_text(yaml.safe_dump(PLAIN | own | {"audit": audit} | more))
        analysis = Analysis.load(tmp_path / file, None)
        return Memory(plan_tables(analysis, shards=1)), analysis.portable

    def run(*given, **more):
        store, checked = plan(*given, **more)
        stages = store.read(SHAPE).stages
        run_stages(store, stages[: stages.index("tables") + 1])
        summary = load_summary(store.read(FILES)["summary.json"].encode(), "")
        history.keep(tmp_path / "history", summary, store.read(HISTORY_RECORD).filing)
        return view_of(store.read(FINDINGS), checked)

    def rows(today):
        records = history.in_order_written(tmp_path / "history", history.read_records(tmp_path / "history"))
        found = portfolio.rows_of([(each, "") for each in standings("h", records, date.fromisoformat(today))])
        return list(csv.DictReader(portfolio.table(found, date.fromisoformat(today)).splitlines()))

    run.plan, run.portfolio = plan, rows
    return run


def still_open(view):
    audit = view.findings.monitoring.audit
    return [each.title for each in audit.open_findings] if audit else []


def test_findings_are_a_table_with_the_open_and_grave_first():
    findings = [{"title": "Done", "severity": "high", "closed": True}, {"title": "Minor", "severity": "low"}, FINDING]
    table = fitreport.tables(PLAIN | {"audit": {"findings": findings}}, simulated())["findings"]
    assert table.iloc[0].to_dict() == FINDING | {"closed": False}
    assert list(table.title[~table.closed]) == ["Recalibrate", "Minor"]


@pytest.mark.parametrize(
    ("audit", "message"),
    [
        ({"decision": "fine"}, "approved_with_conditions"),
        ({"decided": "2026-01-01"}, "date of a `decision`"),
        ({"review_every": "often"}, "12 months"),
        ({"findings": [FINDING | {"question": "calibraton"}]}, "no question 'calibraton'"),
        ({"findings": [FINDING | {"due": "soon"}]}, "due"),
        ({"findings": [FINDING, {"title": " RECALIBRATE"}]}, "two findings have the title"),
    ],
)
def test_a_bad_audit_is_refused(audit, message):
    with pytest.raises(InputError, match=message):
        fitreport.tables(PLAIN | {"audit": audit}, simulated())


def test_a_finding_may_name_any_question():
    assert (*Verdicts.__annotations__, "checks") == QUESTIONS


@pytest.mark.parametrize(
    ("findings", "against"),
    [
        ([], "calibration and the check of AUC."),
        ([FINDING | {"closed": True}, {"title": "Other"}], "calibration and the check of AUC."),
        ([FINDING], "the check of AUC."),
        ([FINDING, {"title": "Rank", "question": "auc"}], ""),
        ([FINDING, {"title": "Rank", "question": "checks"}], ""),
    ],
)
def test_an_approval_is_shown_with_each_failure_that_no_open_finding_answers(analyse, findings, against):
    audit = {"decision": "approved", "findings": [*findings, {"title": "Value", "question": "value"}]}
    settings = PLAIN | {"audit": audit, "checks": [{"measure": "auc", "at_least": 0.95}]}
    notice = decision.notice(view_of(*analyse(settings, TOO_LOW)))
    assert notice.label == "Decision: approved"
    assert (f"No open finding answers its failure on {against}" in notice.text) is bool(against)
    assert (notice.severity == "grave") is bool(against)


def test_the_text_of_a_finding_stays_text(analyse):
    found, checked = analyse(PLAIN | {"audit": {"findings": [{"title": "=<i>`a`", "owner": "@{{ b }}"}]}}, simulated())
    markup = render(found, checked)
    assert "=<i>" not in markup
    assert words(markup).count("=<i>`a` Medium – @{{ b }}") == 2
    assert csv_tables.files(found)["findings.csv"].endswith("\n'=<i>`a`,medium,'@{{ b }},,,false\n")


def test_a_dropped_finding_stays_open_until_a_config_closes_it(month):
    month(1, {"findings": [FINDING]})
    assert still_open(month(1)) == still_open(month(2)) == ["Recalibrate"]
    assert "1 finding is open and overdue" in decision.notice(month(3)).text
    [row] = month.portfolio("2026-03-02")
    assert (row["overdue"], row["open_findings"], row["overdue_findings"]) == ("true", "1", "1")
    assert "“Recalibrate” (due 2026-02-15)" in row["reason"]
    month(4, {"findings": [{"title": "recalibrate", "closed": True}]})
    assert still_open(month(5)) == []
    assert still_open(month(2)) == ["Recalibrate"]
    assert [(row["overdue"], row["open_findings"]) for row in month.portfolio("2026-05-02")] == [("false", "0")]


def test_a_run_that_is_repeated_has_the_same_plan(month):
    month(1, {"findings": [FINDING]})
    audit = {"decision": "approved", "findings": [{"title": "Another"}]}
    before = month.plan(2, audit)[0].read(KEPT)
    month(2, audit)
    assert month.plan(2, audit)[0].read(KEPT) == before


def test_findings_pass_to_a_config_that_takes_over_but_not_to_another_models(month):
    month(1, {"findings": [FINDING]})
    assert still_open(month(2, file="other.yaml", models={"other": {"score": "a"}})) == []
    assert still_open(month(2, file="renamed.yaml")) == ["Recalibrate"]


def test_a_decision_belongs_to_the_run_that_first_recorded_it(month):
    audit = {"decision": "approved", "review_every": "2 months"}
    earlier = "Earlier decision, not made on this run: approved on an earlier run, of 2026-01-01"
    assert decision.notice(month(1, audit)).label == "Decision: approved"
    assert decision.notice(month(1, audit, threshold=0.2)).label == earlier
    assert decision.notice(month(1, audit)).label == "Decision: approved"
    assert decision.notice(month(2, audit)).label == decision.notice(month(3)).label == earlier
    assert [month.portfolio(day)[0]["overdue"] for day in ("2026-03-01", "2026-03-02")] == ["false", "true"]
    assert decision.notice(month(3, audit | {"decided": "2026-03-05"})).label == "Decision of 2026-03-05: approved"
    [row] = month.portfolio("2026-03-06")
    assert (row["overdue"], row["decided"], row["review_due"]) == ("false", "2026-03-05", "2026-05-05")
    assert decision.notice(month(4, audit)).label.endswith("not made on this run: approved on 2026-03-05")


def test_summary_json_has_what_stands_against_an_approval_and_later_runs_do_not_inherit_it(month, tmp_path):
    month(1, {"decision": "approved"}, checks=[{"measure": "auc", "at_least": 0.99}])
    [record] = (tmp_path / "history").iterdir()
    [left] = json.loads(record.read_text())["audit"]["unanswered"].values()
    assert left["checks"] == ["auc"]
    assert 'unanswered": {}' in month.plan(2)[0].read(KEPT)["audit.json"]


def test_a_rejection_stands_against_an_approval_that_was_made_before_it(month):
    approval = {"decision": "approved", "decided": "2026-01-10"}
    month(1)
    month(2, approval)
    month(1, {"decision": "rejected", "decided": "2026-02-20"})
    assert month.portfolio("2026-02-21")[0]["decision"] == "rejected"
    assert decision.notice(month(3, approval)).label.endswith("rejected on 2026-02-20")
    month(3, approval | {"decided": "2026-03-05"})
    assert month.portfolio("2026-03-06")[0]["decision"] == "approved"


def test_a_model_that_joins_later_does_not_share_the_approval(month):
    month(1, {"decision": "approved"}, models={"old": {"score": "p"}})
    view = month(2, {"decision": "approved"}, models={"old": {"score": "p"}, "new": {"score": "a"}})
    assert "It was made without “new”." in decision.notice(view).text
    assert {row["model"]: row["decision"] for row in month.portfolio("2026-02-02")} == {"old": "approved", "new": ""}


def test_the_portfolio_counts_an_inconclusive_check_as_its_run_did(month):
    for setting, expected in (("fail", ("fail", True)), ("warn", ("inconclusive", False))):
        month(1, {"decision": "approved"}, checks=[{"measure": "auc", "at_least": 0.78}], when_inconclusive=setting)
        [row] = month.portfolio("2026-01-02")
        assert (row["verdict"], "auc" in row["unanswered"]) == expected


def test_the_baseline_hands_on_its_audit_and_closing_a_finding_there_makes_no_new_record(approve, month, tmp_path):
    for closed in (False, True):
        audit = {"decision": "approved", "findings": [FINDING | {"closed": closed}]}
        baseline = approve(PLAIN | {"audit": audit, "as_of": "2025-12-01"}, simulated())
        view = month(1, baseline=str(baseline))
        assert still_open(view) == ([] if closed else ["Recalibrate"])
        assert decision.notice(view).label.endswith("on an earlier run, of 2025-12-01")
    assert len(history.read_records(tmp_path / "history")) == 1


@pytest.mark.parametrize(
    ("every", "due"),
    [("1 month", "2024-02-29"), ("2weeks", "2024-02-14"), ("1 year", "2025-01-31"), ("9999 years", "")],
)
def test_a_review_is_due_by_the_calendar(every, due):
    made = Decision(ruling="approved", as_of="2024-01-31")
    assert review_due(StoredAudit(decision=made, review_every=every), "2030-01-01") == due
    assert review_due(StoredAudit(review_every=every), "2024-01-31") == due


@pytest.mark.usefixtures("without_snakemake", "undrawn")
def test_carried_findings_are_recomputed_from_the_folder_and_its_export(month, tmp_path):
    month(1, {"decision": "rejected", "findings": [FINDING]})
    month.plan(2)
    out, copy = str(tmp_path / "out"), str(tmp_path / "copy")
    assert main(["run", str(tmp_path / "monthly.yaml"), "--out", out]) == main(["export", out, copy]) == 0
    for folder in (tmp_path / "out", tmp_path / "copy"):
        assert "Recalibrate" in (folder / "findings.csv").read_text()
        assert json.loads((folder / "summary.json").read_text())["audit"]["decision"]["is_carried"]
        assert main(["verify", str(folder), "--recompute", "--data", str(tmp_path / "rows.csv")]) == 0
