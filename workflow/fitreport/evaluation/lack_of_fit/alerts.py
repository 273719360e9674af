"""What the search adds to the warnings and to measures.csv."""

from collections.abc import Iterator
from math import isnan

from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.lack_of_fit.records import Finding, LackOfFit
from fitreport.numbers import counted, significant
from fitreport.words import few

FAULTS = {
    "curvature": "a missed curve in {0}",
    "interaction": "a missed interaction of {0} with {1}",
    "omitted": "a missed effect of {0}",
    "link": "a wrong shape along the predicted probability",
    "slice": "a region that it gets wrong ({0})",
    "proportional_odds": "an effect of {0} that differs from cut to cut",
    "proportional_hazards": "an effect of {0} that changes with time",
    "dispersion": "counts that vary {scale:.1f} times as much as binomial ones",
}


def fault(finding: Finding) -> str:
    text = FAULTS[finding.test.test].format(*finding.along, scale=finding.test.statistic)
    return f"{text} (for the competing event)" if finding.is_competing else text


def faults(found: LackOfFit, most: int = 3) -> str:
    """The misfits or, failing those, the slight faults."""
    return few([fault(finding) for finding in found.misfits or found.faults], most=most + 1, rest="more faults")


def points(change: float) -> str:
    return f"{significant(100 * change, 2)} percentage points"


def flattered(flattery: float) -> str:
    """A clause on what choosing the remedy on these rows does to its AUC on them. Older results have no figure."""
    if isnan(flattery):
        return "choosing it on these rows flatters its AUC"
    size = "under 0.001" if flattery < 0.001 else f"up to about {significant(flattery, 1)}"
    return f"choosing it on these rows flatters its AUC by {size}"


def misfit_alerts(found: LackOfFit | None, model: str) -> Iterator[Alert]:
    if found is None or found.standing != "misfit":
        return
    if (counts := [finding for finding in found.misfits if finding.test.test == "dispersion"]) and found.overdispersion:
        advice = f"The intervals and p-values are too sure, for there are {fault(counts[0])}: {counts[0].test.remedy}."
        yield Alert("grave", advice, model)
    if len(counts) < len(found.faults):
        remedy = " A formula that mends it is in fit_tests.csv." if found.overall.remedy else ""
        yield Alert("caution", f"The model does not fit: it has {faults(found, 2)}.{rests_on(found) or remedy}", model)


def rests_on(found: LackOfFit) -> str:
    rows = counted(found.rests_on_rows, "influential row")
    return f" Without {rows} no misfit shows, so check the data before the formula." if found.rests_on_rows else ""


def overall_p(found: LackOfFit | None, model: str) -> list[Estimate]:
    if found is None:
        return []
    overall = found.overall
    note = "no interval: it is a test" if overall.verdict else overall.note.replace("no test", "undefined", 1)
    return [Estimate(model=model, basis=found.basis, measure="lack_of_fit_p", estimate=overall.p_value, note=note)]
