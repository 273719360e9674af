from samples import config, simulated

from fitreport import artifacts
from fitreport.report.topics.history import section, trends
from fitreport.report.view import View
from fitreport.runner import batch


def test_the_excerpts_of_the_records_give_the_checks_and_trends_that_the_whole_records_do(
    approve, analyse, tmp_path, monkeypatch
):
    checks = [
        {"measure": "npv", "at_least": 0.68},
        {"measure": "brier", "at_most": 0.2, "group": "g=u"},
        {"measure": "psi", "at_most": 0.25},
    ]

    def rows(seed):
        return simulated(300, seed).assign(g=["u", "v"] * 150)

    shared = config(score="p", subgroups=["g"])
    settings = shared | {"baseline": approve(shared, rows(0)), "history": str(tmp_path), "checks": checks}
    for month in (1, 2):
        approve(settings | {"as_of": f"2026-0{month}-01"}, rows(month))

    def found():
        findings, checked = analyse(settings | {"as_of": "2026-03-01"}, rows(3))
        view = View(findings, checked)
        shown = repr((findings.monitoring.checks, trends.every_trend(view), section.build(view)))
        return shown, findings.monitoring

    short, monitoring = found()
    monkeypatch.setattr(batch, "excerpts", lambda records, _: records)
    whole, of_whole = found()
    assert short == whole
    assert any(check.pooled for check in monitoring.checks)
    assert len(artifacts.to_json(monitoring.history[0])) < len(artifacts.to_json(of_whole.history[0])) / 3
