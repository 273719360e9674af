"""Whether the probabilities come true as often as they say."""

from collections.abc import Iterator
from math import isfinite

from fitreport import words
from fitreport.evaluation.calibration import NO_FREEDOM, SATURATED, corrected_curve
from fitreport.evaluation.recalibration import would_lower_brier
from fitreport.numbers import fixed, p_statement, significant
from fitreport.report import panels, privacy, tables, wording
from fitreport.report.blocks import Block, Detail, Figure, Paragraph, Table, section
from fitreport.report.topics.calibration import answer, figures
from fitreport.report.topics.discrimination import figures as discrimination_figures
from fitreport.report.topics.folding import folded, passed
from fitreport.report.view import ModelView, View
from fitreport.stats.measures import CALIBRATION, GAP_QUANTILES

IDEALS = {"observed_expected": "1", "calibration_intercept": "0", "calibration_slope": "1"}


def every_measure(view: View, model: ModelView) -> Table:
    names = (measure.name for measure in CALIBRATION)
    return tables.measure_table(view, model, names, "", f"Calibration of {wording.subject(model)}", ideals=IDEALS)


@section("calibration", "Calibration")
def build(view: View) -> Iterator[Block | None]:
    if not view.probabilities:
        return
    finding = answer.answer(view, view.lead) if view.single else answer.answer_for_several(view)
    yield Paragraph(finding, "Are the probabilities calibrated?")
    yield _figure(view)
    what = "The level and spread of the probabilities" + ("" if view.single else " (the tests are in measures.csv)")
    yield folded(tables.table_of(view, view.probabilities, IDEALS, "", what, IDEALS), passed(view, "calibration"))
    if view.single:
        yield Detail(Paragraph(words.joined(_gaps(view, view.lead), _tests(view, view.lead))))
    if view.stated_prevalence:
        yield _in_deployment(view, view.stated_prevalence)


def _in_deployment(view: View, prevalence: float) -> Table:
    what = f"Calibration if {view.numbers.percent(prevalence)} of cases are events and each class's scores carry over"
    ideals = {f"deployed_{name}": ideal for name, ideal in IDEALS.items()}
    return tables.table_of(view, view.probabilities, ideals, "", what, ideals)


def _gaps(view: View, model: ModelView) -> str:
    rows = [model.leading(each.name) for each in GAP_QUANTILES]
    if not all(isfinite(row.estimate) for row in rows):
        return ""
    half, most, every = map(view.numbers.with_interval, rows)
    return (
        f"The smooth curve is within {half} of the diagonal for half of the cases (E50), {most} for nine in ten (E90) "
        f"and {every} for all (Emax), {wording.BASIS_PHRASES[rows[0].basis]}."
    )


def _tests(view: View, model: ModelView) -> str:
    numbers = view.numbers
    ici, statistic, p, z, gain = (
        model.observed(name)
        for name in ("ici", "hosmer_lemeshow", "hosmer_lemeshow_p", "spiegelhalter_z", "recalibration_gain")
    )
    found = []
    gap = model.findings.calibration.gap
    if isfinite(ici.estimate) and (model.basis.is_learnt_from or (gap and gap.is_stepped)):
        found.append(f"the smooth curve lies on average {numbers.with_interval(ici)} from the diagonal (the ICI)")
    if isfinite(p.estimate):
        found.append(f"the Hosmer-Lemeshow statistic is {numbers.estimate(statistic)} ({p_statement(p.estimate)})")
    if isfinite(z.estimate):
        scale = "near 0 for any fit on its own rows" if model.basis.is_learnt_from else "beyond ±2 is more than chance"
        found.append(f"Spiegelhalter's z is {fixed(z.estimate, 2)} ({scale})")
    untestable = ""
    if p.note in (SATURATED, NO_FREEDOM):
        untestable = f"There is no Hosmer-Lemeshow test: {p.note.removeprefix('undefined: ')}."
    if not found:
        return untestable
    brier, repair = numbers.estimate(model.observed("brier")), ""
    if not model.basis.is_learnt_from and isfinite(gain.estimate):
        repair = (
            f"A new intercept and slope would lower the Brier score of {brier} by {significant(gain.estimate, 2)} "
            "on the same rows; expect less on new ones."
            if would_lower_brier(model)
            else f"A new intercept and slope would not lower the Brier score of {brier}."
        )
    return words.joined(
        f"{words.capital(wording.BASIS_PHRASES[model.basis])}, {words.listed(found)}.",
        untestable or "Such tests miss real faults in small samples and flag trivial ones in large samples.",
        repair,
    )


def _figure(view: View) -> Figure:
    what = "The observed event rate against the predicted probability; the dashed diagonal is ideal."
    scope = wording.scope(view, view.probabilities)
    if panels.drawn(view, figures.calibrations):
        caption = words.joined(
            what,
            "Curves are smoothed and, for a fit with resamples, shrunk by its corrected slope.",
            panels.overlay_note(view, figures.calibrations),
            scope,
        )
        return panels.figure(view, [figures.calibrations], caption)
    caption = words.joined(
        what,
        f"Dots are tenths of the cases, and the band is the smooth curve's, at {view.level}.",
        "The corrected curve is the grey apparent one, shrunk by the corrected slope."
        if any(corrected_curve(model.findings.calibration, model) is not None for model in view.probabilities)
        else "",
        "(b) The probabilities by outcome." if view.single else "",
        privacy.left_out(view, "Bars") if view.single else "",
        scope,
    )
    return panels.figure(view, [figures.calibration, discrimination_figures.risks], caption)
