"""The methods as they were run, in prose fit to paste into a paper."""

import re
from collections.abc import Iterable, Iterator
from math import isnan

from fitreport import words
from fitreport.bases import Basis
from fitreport.estimates import FEWEST_SHOWN
from fitreport.evaluation.flag_rates import counts_every_row
from fitreport.evaluation.lack_of_fit.records import SIZEABLE
from fitreport.numbers import count, counted
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Column, Detail, Paragraph, Table, section
from fitreport.report.formatter import bracketed, extent
from fitreport.report.topics import data as data_section
from fitreport.report.topics.folding import folded
from fitreport.report.topics.grades import answer as grades
from fitreport.report.topics.lack_of_fit import answer as fit_answer
from fitreport.report.topics.pooled import answer as pooled_answer
from fitreport.report.view import View
from fitreport.stats.measures import MEASURES
from fitreport.stats.stability import DRAWS

MEASURES_NAMED, MODELS_PRINTED = 12, 4
WIDENING = re.compile(r"(?<=widened by )\d+(?=%)")


@section("methods", "Methods", appendix=True)
def build(view: View) -> Iterator[Block | None]:
    data, event = view.findings.data, f"{words.capital(words.one(view.terms.event))} was where {wording.event(view)}."
    yield on_data(view, f", with {wording.events(view)}", event)
    yield Paragraph.of(*data.outcome_type.words.methods, lead=data.outcome_type.words.methods_lead)
    yield folded(Paragraph.of(*_models(view), lead="Models."), view.models[MODELS_PRINTED:])
    yield resampling(view, _in_each_resample(view))
    if view.folds:
        yield Paragraph(
            f"We used {view.folds.description}. All that a model learns was learnt again without each fold, and so "
            "was every tuned threshold; only a formula's levels and knots were kept. The predictions of the rows left "
            "out were pooled, with each repeat weighing alike, but the AUC counts only pairs within a fold. Intervals "
            "treat those predictions as fixed, and a fit's are then widened by up to 50%, as the table below says; "
            "shaded bands are not. After a penalty, a selection, multiple imputation or trees, they also reach the "
            "figure at the reported model's own flag rate, or spread of log-odds. "
            "Those of a difference between models are widened by √2.",
            "Cross-validation.",
        )
    yield from map(Detail, _by_question(view))
    yield from closing(view)


def on_data(view: View, counts: str, outcome: str) -> Paragraph:
    """`counts` follows the number of rows, and `outcome` defines it."""
    data = view.findings.data
    reading = "; ".join(f"{name.lower()}: {value}" for name, value in data.reading.items())
    return Paragraph.of(
        f"We read {counted(data.rows_read, 'row')} from {bracketed(view.source, reading)} and analysed "
        f"{count(data.rows_used)}{counts}. {outcome}",
        "Rows with a gap were kept." if data.missing_values else "No missing value was imputed.",
        data_section.sampling_design(view),
        lead="Data.",
    )


def _by_question(view: View) -> Iterator[Block]:
    data = view.findings.data
    strict = "was not" if view.config.positive_when == "above" else "was"
    searched = "the edges of the bins" if data.binning else "all distinct scores"
    yield Paragraph(
        f"A score equal to the threshold {strict} flagged. Optimal thresholds were searched over {searched}. "
        "A whole range of thresholds gives the same table, and we report the shortest decimal in it, nearest its "
        "middle; of tied optima we took the one that flags the most cases. The AUC gives tied scores half credit, "
        "and average precision is a sum of steps. An undefined measure is reported as such, never as zero.",
        "Thresholds and measures.",
    )
    if view.probabilities:
        yield Paragraph(
            "The smooth curve is a spline in the log-odds, with a pointwise Wald band. Probabilities passed where the "
            "interval of the mean gap between the calibration curve and the diagonal lay under the margin. They "
            "failed where it did not, and a fault showed beyond chance.",
            "Calibration.",
        )
    if any(found.overall.verdict for _, found in fit_answer.searched(view)):
        weighted = data.outcome_type.words.weighted
        is_cox_fit = [model.summary.is_cox and model.summary.learns_ranking for model in view.models]
        yield Paragraph.of(
            "Rao's score test tried adding, in turn, a restricted cubic spline in each number, each product of two "
            "terms, each further column, the square of the linear predictor, and a region that a tree of depth two "
            "found, whose p-value was multiplied by the number of regions that it could have found. With clusters or "
            "sampling weights the test took the sandwich variance and an F reference.",
            "A Cox fit was tested by its partial likelihood, for each cause, and each term also for proportional "
            "hazards (Grambsch and Therneau's test, on the Kaplan-Meier scale of time)."
            if any(is_cox_fit)
            else "",
            f"{'The others took the sandwich' if any(is_cox_fit) else 'It did so here'}, as these rows {weighted}."
            if weighted and not all(is_cox_fit)
            else "",
            "A model other than a regression fitted here was first given a new intercept and slope, which leaves its "
            "overall level and spread to the section on calibration. Its remedy is a term to fit beside its score."
            if any(found.is_recalibrated for _, found in fit_answer.searched(view))
            else "",
            f"The whole search raises a false alarm in at most about {view.significance} of right models. "
            "The p-values were adjusted by a weighted Bonferroni rule, and the strongest findings had to be confirmed "
            "by the likelihood ratio. A significant fault was called a misfit if mending it moved the probabilities "
            f"on average by at least {SIZEABLE:.0%} of the rarer class's share. The strongest was mended and the "
            "others were tested again, until none was left or the next step was mostly luck. Luck, and the flattery of "
            "the AUC, were estimated from each effect's likelihood given that it was significant. The size that could "
            "go unseen is that found with 95% power, and more if a test came near its limit. fit_tests.csv lists "
            "the tests.",
            lead="Lack of fit.",
        )
    if graded := grades.graded_models(view):
        yield Paragraph(_grades(view, graded[0][1].is_tested), "Grades.")
    if view.findings.comparisons:
        yield Paragraph(comparison(view), "Comparison.")
    if view.findings.group_tests:
        yield Paragraph.of(
            "For the verdict, each group's observed over expected was held against that of all the rows, and its AUC "
            "against the weighted mean of the other groups' AUCs, "
            "with errors from the groups' own intervals. A gap counts as shown by Holm's method over all groups and "
            "measures, with any ratios to a reference group.",
            "For warnings, in each column we tested by Welch's method whether the AUC, sensitivity, specificity and, "
            "for probabilities, observed over expected and the calibration slope were the same in all groups with at "
            "least 10 cases of each class. P-values were adjusted by Holm's method over a model's tests.",
            "The test allows for clusters within a group, but takes groups as independent." if data.clusters else "",
            lead="Groups.",
        )
    if view.findings.pooled:
        yield Paragraph.of(
            f"Over the groups of {words.quoted(view.findings.pooled[0].column)}, we pooled the logit of the AUC "
            "and, for probabilities, the logarithm of observed over expected and the calibration slope, with random "
            "effects by REML. The standard error was the larger of the usual one and Hartung and Knapp's. "
            "The interval used t on k − 1 degrees of freedom for k groups, and the prediction interval t on k − 2.",
            "As each group was left out in turn, this was an internal-external cross-validation."
            if pooled_answer.is_internal_external(view)
            else "",
            lead="Pooling.",
        )
    if view.findings.gaps:
        yield Paragraph.of(
            "Intervals for a group's difference from its reference, and for their ratio, were recovered from the two "
            "groups' own intervals (MOVER), which for rates is Newcombe's method.",
            _shared_clusters(view) if data.clusters else "",
            "P-values were adjusted by Holm's method within a column. A rate and its complement count as one test, "
            "which is exact where a rate is expected to count under five cases.",
            lead="Gaps between groups.",
        )


def closing(view: View) -> Iterator[Block | None]:
    """What is the same for every type of outcome."""
    yield from map(Detail, _monitoring(view))
    if view.config.bin_rows:
        yield Paragraph(
            "So that the report shows no single row, plots of rows were binned; marks, bars, groups, grades and "
            f"levels in the table of columns were left out if they held fewer than {FEWEST_SHOWN} cases; and the "
            "plots of influence and instability, the columns' extremes and row numbers were withheld.",
            "Single rows.",
        )
    yield Detail(_interval_table(view))


def _models(view: View) -> Iterator[str]:
    for model in view.models:
        method, fills = model.description.method, model.description.fills
        yield f"{words.capital(wording.subject(model))} {method}"
        if view.findings.data.missing_values and fills not in method:
            yield f"It {fills}."
    alpha = view.significance
    if chosen := [wording.subject(model) for model in view.models if model.summary.is_chosen]:
        yield (
            f"As the rows chose the terms or settings of {words.listed(chosen)}, the test against chance was one-sided "
            "and of the cross-validated AUC, with DeLong's variance doubled for the rows that the folds share."
        )
    if any(
        model.summary.learns_ranking and (model.summary.parameters or model.summary.against_chance)
        for model in view.models
    ):
        yield f"A fit was said to beat chance when its test against no predictors was significant at the {alpha} level."
        if view.has_holdout:
            yield (
                "It was also said to if the interval of its held-out AUC lay above 0.5, and was called unconfirmed if "
                "only the test was significant."
            )
    others = dict.fromkeys(model.description.kind for model in view.models if not model.summary.learns_ranking)
    if others:
        yield (
            f"A {words.listed(others, 'or')} was said to beat chance when the {view.level} interval of its AUC lay "
            "above 0.5."
        )


def resampling(view: View, in_each: Iterable[str]) -> Paragraph:
    """`in_each` are the sentences on what each resample repeated."""
    if not (bootstrap := view.config.bootstrap).replicates:
        text = "No resamples were drawn. Only closed-form intervals are given, and no figure is corrected for optimism."
        return Paragraph(text, "Resampling.")
    return Paragraph.of(
        f"We drew {counted(bootstrap.replicates, 'bootstrap resample')} with seed {bootstrap.seed}"
        f"{'' if view.single else ', the same for every model'}.",
        *in_each,
        "Optimism is the mean gap between a figure on the resample and on the original rows; a corrected figure is "
        "the observed one less its optimism."
        if Basis.CORRECTED in view.bases
        else "",
        lead="Resampling.",
    )


def _in_each_resample(view: View) -> Iterator[str]:
    """The data can call for imputation where the config does not."""
    fitted = any(model.is_fitted and not model.summary.overfits for model in view.models)
    yield f"In each, {'formulas were refitted and ' if fitted else ''}every tuned threshold was picked again."
    refitted = [model for model in view.models if model.summary.learns_ranking and not model.summary.overfits]
    if any(model.summary.is_chosen for model in refitted):
        yield "Penalties and selections were learnt again too."
    if view.findings.data.imputes_by_default:
        yield "A plain fit that imputed by default kept its fills for gaps; any other learnt them again."
    elif any(model.description.fills for model in refitted):
        yield "Fills for gaps were learnt again too."
    if any(model.findings.classification.resamples.are_merged for model in view.models):
        yield (
            "They were drawn from the counts in narrow bands of the score, with an edge at every threshold reported. "
            "Each figure was then moved by what the bands change in it on the rows as observed."
        )
    if view.has_holdout:
        yield "Training and held-out rows were resampled separately."
        yield "Holdout intervals keep the model and its threshold fixed."
    if Basis.OUT_OF_BAG in view.bases:
        yield (
            "Out-of-bag figures come from the rows that each resample left out. For these and the corrected ones, "
            "what the same resamples did to the reported scores served as a control variate."
        )


def _shared_clusters(view: View) -> str:
    """Says how far the intervals of disparities allow for clusters that two groups share."""
    if not view.has_resamples:
        return "With no resamples, the groups were taken as independent, though they may share clusters."
    allowed = "As groups may share clusters, their correlation over the resamples was allowed for"
    if any(map(counts_every_row, view.group_estimates.values())):
        return f"{allowed}, except in flag and approval rates, which also count rows whose outcome is not known."
    return f"{allowed}."


def _grades(view: View, is_tested: bool) -> str:
    terms, name = view.terms, grades.probability(view)
    if not is_tested:
        return (
            f"No grade was tested, as its count of {terms.event}s is not binomial under this design. Its observed rate "
            "has Wilson's interval, on the effective sample size that the design-based variance implies."
        )
    return (
        f"For a grade with D {terms.event}s among N independent {terms.case}s, we tested the null hypothesis that its "
        f"{name}, the mean prediction, is not too low. The binomial p-value is P(X ≥ D). The Jeffreys p-value is the "
        f"Beta(D + ½, N − D + ½) distribution function at the {name}, and the interval comes from the same "
        f"distribution. A {name} was called too low when its binomial p-value, adjusted by Holm's method over the "
        f"model's grades, was under {view.significance}; all grades together were one further test, "
        f"unadjusted. A grade with no {terms.event}s was never counted as rejected."
    )


def comparison(view: View) -> str:
    tests = dict.fromkeys(
        f"{MEASURES[pair.deciding.measure].label}: {pair.deciding.method}"
        for pair in view.findings.comparisons
        if not isnan(pair.deciding.p_value)
    )
    return words.joined(
        "Differences between models were paired on the same rows.",
        f"Two models were said to differ when one test, fixed beforehand, was significant at the "
        f"{view.significance} level ({'; '.join(tests)}), after Holm's adjustment for the number of pairs."
        if tests
        else "",
        "The larger of two nested fits also had to have the better AUC and log loss on the leading basis."
        if any(pair.deciding.measure == "deviance" for pair in view.findings.comparisons)
        else "",
        "comparisons.csv names the method beside every difference.",
    )


def _monitoring(view: View) -> Iterator[Paragraph]:
    if any(check.standard for check in view.checks):
        yield Paragraph(
            "Each held the latest batches, alone and together, against the baseline, whose own error was allowed "
            "for. It failed on a change that was past its limit and beyond chance. The alarm limits are set so that "
            "at most 5% of schedules of 24 batches with no change have any false alarm, over all these checks. The "
            "intervals make no allowance for the choice of batches, so a failure's size may be overstated.",
            "Standard checks.",
        )
    if any(not check.standard for check in view.checks):
        yield Paragraph(
            f"A check set for this run passed when the whole {view.level} interval kept to its limit, failed when it "
            "all broke it, and was otherwise inconclusive. A limit on the loss against the baseline was applied to the "
            "interval of the change. No allowance was made for the number of checks. The further "
            f"{wording.units(view)}s that would settle a check are a rough guide: they assume that the estimate "
            f"stays where it is, and that this batch's margin shrinks with the square root of its "
            f"{wording.units(view)}s.",
            "Checks.",
        )
    if view.baseline and view.baseline.changes:
        yield Paragraph(
            f"A change is this run's figure less that of the baseline of {view.baseline.as_of}, each on its leading "
            "basis. The two samples were taken to be independent, which does not hold if they share rows. Each end of "
            "the change's interval combines, in quadrature, the margins of the two intervals on the sides that push "
            "the change that way.",
            "Changes.",
        )
    if view.findings.attributions:
        yield Paragraph(
            "The baseline's calibration curve, a logistic spline in the score, gave each row its chance of the event, "
            "and so the figures to expect. The intervals of the two parts of a change are Wald's, and allow for the "
            "curve's error. That of the relation also allows for the variation between stretches of the baseline's "
            "rows, or between earlier batches.",
            "Population and relation.",
        )
    if view.baseline and view.baseline.shifts:
        yield Paragraph(
            "The population stability index is the sum over bins of (b − a) ln(b / a), where a and b are a bin's "
            "shares in the baseline and now. Numbers were binned at the baseline's deciles, and categories by its "
            "levels with the rare ones pooled; missing values had a bin of their own, and a bin that was empty on one "
            "side was given up to half a case there. Rows with no outcome yet were included. What chance alone "
            f"makes of the index was found from {DRAWS:,} pairs of samples of the two effective sizes, drawn from the "
            f"pooled shares; the chance level is their mean, and the limit their {view.level} point. "
            "Its interval is for the index between the two populations.",
            "Shifts.",
        )


def _interval_table(view: View) -> Table | None:
    with_intervals = (row for row in view.findings.estimates if row.method and not isnan(row.lower))
    uses = wording.grouped((WIDENING.sub("{}", row.method), row) for row in with_intervals)
    if not uses:
        return None
    table = tables.TableBuilder(view, Column("Method", "text"), Column("Basis", "text"), Column("Used for", "text"))
    for method, rows in uses.items():
        bases = dict.fromkeys(wording.BASIS_NAMES[row.basis] for row in rows)
        measures = dict.fromkeys(MEASURES[row.measure].label for row in rows)
        named = ", ".join(measures) if len(measures) <= MEASURES_NAMED else f"{len(measures)} measures"
        named = named if view.has_events else named.replace("Flag rate", "Share predicted")
        widened = [int(share) for row in rows for share in WIDENING.findall(row.method)]
        table.add(words.capital(method.replace("{}", extent(str, widened) if widened else "")), ", ".join(bases), named)
    return table.build(f"How the {view.level} intervals were made. measures.csv names the method beside every figure.")
