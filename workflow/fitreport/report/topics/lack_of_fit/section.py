"""Where each model does not fit, by how much, and the formula that mends it."""

from collections.abc import Iterator
from math import isfinite

from fitreport import words
from fitreport.evaluation.lack_of_fit.alerts import fault, flattered, points
from fitreport.evaluation.lack_of_fit.records import SIZEABLE, LackOfFit
from fitreport.numbers import count, fixed, p_value, significant
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Figure, Listing, Panel, Paragraph, Table, section
from fitreport.report.topics.folding import folded
from fitreport.report.topics.lack_of_fit import answer, figures
from fitreport.report.view import ModelView, View

VERDICTS = {"misfit": Cell("misfit", tone="fail"), "slight": Cell("slight"), "no_sign": Cell("no sign")}


@section("lack_of_fit", "Lack of fit")
def build(view: View) -> Iterator[Block | None]:
    tested = [(model, found) for model, found in answer.searched(view) if found.overall.verdict]
    if not tested:
        return
    if view.single:
        yield Paragraph(words.joined(answer.answer(*tested[0]), _margin(view, tested[0][1])), "Does it fit?")
    else:
        yield Paragraph.of(*wording.answers(view, "fit"), lead="Do they fit?")
    if hazards := [text for model, found in tested if (text := answer.proportional_hazards(view, model, found))]:
        yield Paragraph.of(*hazards, lead="Are the hazards proportional?")
    for model, found in tested:
        if found.findings and (twin := answer.same_as(view, model)):
            yield Paragraph(f"{words.capital(wording.subject(model))} has the same faults as {wording.subject(twin)}.")
        elif found.findings:
            is_slight = model.verdicts.fit.verdict != "fail"
            yield folded(_findings_table(view, model, found), model.verdicts.fit.verdict == "pass")
            yield from (folded(block, is_slight) for block in _remedy(view, model, found))
            yield folded(_figure(view, model, found), is_slight)
    for text in dict.fromkeys(found.left_out for _, found in tested if found.left_out):
        yield Paragraph(text, "Left out.")


def _margin(view: View, found: LackOfFit) -> str:
    margin = view.config.margins.calibration
    if view.verdicts.fit.verdict == "fail" or not isfinite(found.rarer_share):
        return ""
    return (
        f"A pass must rule out {points(margin * found.rarer_share)}, which is {100 * margin:g}% of the rarer outcome's "
        "share in the rows searched."
    )


def _sample(view: View, model: ModelView, found: LackOfFit) -> str:
    return wording.sample(view) if found.is_recalibrated else wording.fitted_sample(view, model)


def _findings_table(view: View, model: ModelView, found: LackOfFit) -> Table:
    numbers = map(Column, ("Statistic", "df", "Adjusted p", "Size"))
    table = tables.TableBuilder(
        view, Column("Fault", "name"), *numbers, Column("Verdict", "text"), Column("Remedy", "text")
    )
    for finding in found.findings:
        test = finding.test
        size = significant(100 * test.change, 2) if isfinite(test.change) else ""
        remedy = Cell(test.remedy or "none", mark=table.mark(words.capital(test.note)))
        tested = fixed(test.statistic, 1), count(test.df), p_value(test.adjusted_p)
        table.add(words.capital(fault(finding)), *tested, size, VERDICTS[test.verdict], remedy)
    return table.build(
        f"The faults of {wording.subject(model)}, strongest first, each tested once those above it are mended. The "
        "size is the mean change in probability that the remedy makes, in percentage points; from "
        f"{significant(100 * found.sizeable, 2)} up{'' if view.has_events else ' in the rarest class'} "
        f"({SIZEABLE:.0%} of the rarer outcome's share), a proven fault is a misfit. {_sample(view, model, found)}."
    )


def _remedy(view: View, model: ModelView, found: LackOfFit) -> Iterator[Block | None]:
    if not found.overall.remedy:
        return
    _, _, dropped = found.overall.note.partition("it drops ")
    setting = f", with the {found.link} link," if found.link else found.method and f", with `method: {found.method}`,"
    yield Paragraph.of(
        f"This formula{setting} runs as it stands.",
        f"{words.capital(flattered(found.flattery))}, which no bootstrap or cross-validation of the formula takes off.",
        "Judge it on rows that the search did not see, such as a later batch."
        if found.is_recalibrated
        else "Judge it on rows that the search did not see: a later batch, or a `data.holdout` that was set before the "
        "search and is kept the same.",
        dropped and f"It drops {dropped}.",
        answer.care(view, found),
        "The search stopped with a fault still showing, so run it again on this formula."
        if found.is_unfinished
        else "",
        lead=f"What mends {'it' if view.single else wording.subject(model)}?",
    )
    yield Listing(found.overall.remedy)


def _figure(view: View, model: ModelView, found: LackOfFit) -> Figure:
    own = {key: finding for key, (owner, _, finding) in figures.pictured(view).items() if owner is model}
    apart = ("interaction", "dispersion", "proportional_hazards")
    kinds = {finding.test.test if finding.test.test in apart else "" for finding in own.values()}
    rate = "event rate" if view.has_events else "share of the class named"
    keys = {
        "": f"Observed less predicted {rate}, in percentage points, once the earlier faults are mended. Under a "
        f"right model about {view.level} of the dots fall in the shading. Orange shows what the remedy adds.",
        "interaction": f"A heat map gives the observed less the predicted {rate}, in percentage points, for bins of "
        "two terms: orange where the model is too low, blue where too high, and in bold where that is beyond chance.",
        "proportional_hazards": "Changing effect: the log hazard ratio in each span of time less its mean, for one "
        f"standard deviation of a number. With proportional hazards about {view.level} of the dots fall in the "
        "shading.",
        "dispersion": f"Dispersion: each row's Pearson residual; about {view.level} of binomial counts fall in the "
        "shading.",
    }
    caption = words.joined(*(text for kind, text in keys.items() if kind in kinds), f"{_sample(view, model, found)}.")
    alts = (Panel(key, f"Residuals of {wording.subject(model)}, showing {fault(each)}.") for key, each in own.items())
    return Figure(caption, tuple(alts))
