"""The measures that need no threshold. To add one that follows from SufficientStatistics, add a record here."""

from math import inf

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.measures.record import Measure
from fitreport.stats.sufficient import SufficientStatistics

PSEUDO_R2 = "Means little alone: use it to compare models on the same rows."
SAME_ROWS = "Compares only models fitted to the same rows."
NO_LOGIT_FIT = "a probability of 0 or 1 was wrong, all are equal, or they separate the classes"
CARRIES_OVER = "Assumes that the scores of each class carry over."


def _cox_snell(t: SufficientStatistics) -> Floats:
    return -np.expm1(2 * (t.log_loss - t.null_log_loss) / t.n)


# fmt: off
SAMPLE = (
    Measure(
        name="n", label="Cases", formula="TP + FP + FN + TN", meaning="How many cases were judged.",
        caveat="The rarer class, more than n, limits what the data can tell.",
        unit="count", range=(0, inf), function=lambda t: t.n,
    ),
    Measure(
        name="events", label="Events", formula="TP + FN", meaning="How many cases belong to the positive class.",
        caveat="With few events, every interval is wide.", unit="count", range=(0, inf), function=lambda t: t.events,
    ),
    Measure(
        name="prevalence", label="Prevalence", synonyms=("event rate", "base rate"), formula="events / n",
        meaning="The share of cases that are events.", caveat="May differ where the model is put to use.",
        unit="share", range=(0, 1), share=lambda t: (t.events, t.n),
    ),
    Measure(
        name="null_accuracy", label="Null accuracy", synonyms=("no-information rate",),
        formula="max(prevalence, 1 − prevalence)", meaning="The accuracy of always calling the commoner class.",
        caveat="A useful model may fall below it, when misses cost more than false alarms.",
        unit="share", range=(0.5, 1), share=lambda t: (np.maximum(t.events, t.non_events), t.n),
    ),
)

RANKING = (
    Measure(
        name="auc", label="AUC", synonyms=("area under the ROC curve", "c-statistic", "A′"),
        formula="P(event outscores non-event) + P(tie) / 2",
        meaning="How often a random event is ranked above a random non-event. 0.5 is chance.",
        caveat="Judges the ranking alone, not the probabilities or any threshold.",
        range=(0, 1), better="higher", no_model="chance", function=lambda t: t.auc,
    ),
    Measure(
        name="auc_se", label="Standard error of the AUC", formula="DeLong's estimator",
        meaning="How much the AUC varies between samples.", caveat="Treats the scores as fixed.", range=(0, inf),
    ),
    Measure(
        name="gini", label="Gini coefficient", synonyms=("Somers' D", "accuracy ratio"), formula="2 × AUC − 1",
        meaning="The AUC on a scale where chance is 0.", caveat="Holds nothing that the AUC does not.",
        range=(-1, 1), better="higher", no_model="chance", function=lambda t: 2 * t.auc - 1,
    ),
    Measure(
        name="ks", label="Kolmogorov-Smirnov distance", synonyms=("KS",),
        formula="max |sensitivity − false positive rate|",
        meaning="The widest gap between the score distributions of the two classes.",
        caveat="A maximum, so it runs high in small samples, and it is blind to a reversed score.",
        range=(0, 1), better="higher", no_model="chance", biased=True, function=lambda t: t.ks,
    ),
    Measure(
        name="average_precision", label="Average precision", synonyms=("area under the precision-recall curve",),
        formula="Σ precision × step in sensitivity", meaning="The precision at which the average event is found.",
        caveat="Chance gives the prevalence, so it compares poorly across data sets.",
        range=(0, 1), better="higher", no_model="chance", biased=True, function=lambda t: t.average_precision,
    ),
)

PARTIAL = (
    Measure(
        name="partial_auc", label="Partial AUC", synonyms=("pAUC",),
        formula="area under the ROC curve, over the stated specificities or sensitivities",
        meaning="How well it ranks where the threshold would lie. The width of the range is the most that it can be.",
        caveat="Compares only over the same range, and rests on the few cases within it.",
        range=(0, 1), better="higher", no_model="chance", needs="partial_auc", function=lambda t: t.partial_auc,
    ),
    Measure(
        name="standardized_partial_auc", label="Standardised partial AUC", synonyms=("McClish's index",),
        formula="(1 + (partial AUC − w² / 2) / (w − w² / 2)) / 2, for a range of width w",
        meaning="The partial AUC on a scale where chance is 0.5 and the best is 1.",
        caveat="Compares only over the same range.", range=(0, 1), better="higher", no_model="chance",
        needs="partial_auc", function=lambda t: t.standardized_partial_auc,
    ),
)

SCORING = (
    Measure(
        name="brier", label="Brier score", formula="mean of (outcome − p)²",
        meaning="The mean squared error of the probabilities.", caveat="Small whenever events are rare.",
        range=(0, 1), better="lower", no_model="chance", needs="probability",
        function=lambda t: t.squared_error / t.n,
    ),
    Measure(
        name="scaled_brier", label="Scaled Brier score", synonyms=("Brier skill score",),
        formula="1 − Brier score / (prevalence × (1 − prevalence))",
        meaning="The share of squared error removed, against giving everyone the event rate.",
        caveat="Mixes ranking and calibration; negative is worse than no model.",
        range=(-inf, 1), better="higher", no_model="chance", needs="probability",
        function=lambda t: 1 - t.squared_error * t.n / (t.events * t.non_events),
    ),
    Measure(
        name="log_loss", label="Log loss", synonyms=("cross-entropy",),
        formula="−mean of ln(probability given to the outcome)", meaning="How surprised the model is by the outcomes.",
        caveat="One confident error can dominate it, or make it infinite.",
        range=(0, inf), better="lower", no_model="chance", needs="probability", function=lambda t: t.log_loss / t.n,
    ),
    Measure(
        name="r2_mcfadden", label="McFadden's R²", formula="1 − deviance / null deviance",
        meaning="The share of the null deviance removed.", caveat=PSEUDO_R2,
        range=(-inf, 1), better="higher", no_model="chance", needs="probability",
        undefined="one class is absent, or the log loss is infinite",
        function=lambda t: 1 - t.log_loss / t.null_log_loss,
    ),
    Measure(
        name="r2_cox_snell", label="Cox and Snell's R²", formula="1 − exp((deviance − null deviance) / n)",
        meaning="The gain in likelihood for each case.", caveat="Cannot reach 1. " + PSEUDO_R2,
        range=(-inf, 1), better="higher", no_model="chance", needs="probability",
        undefined="one class is absent, or the log loss is infinite", function=_cox_snell,
    ),
    Measure(
        name="r2_nagelkerke", label="Nagelkerke's R²", formula="Cox and Snell's R² / (1 − exp(−null deviance / n))",
        meaning="Cox and Snell's R², rescaled so that it can reach 1.", caveat=PSEUDO_R2,
        range=(-inf, 1), better="higher", no_model="chance", needs="probability",
        undefined="one class is absent, or the log loss is infinite",
        function=lambda t: _cox_snell(t) / -np.expm1(-2 * t.null_log_loss / t.n),
    ),
    Measure(
        name="r2_tjur", label="Tjur's R²", synonyms=("discrimination slope",),
        formula="mean p of events − mean p of non-events",
        meaning="How much higher a probability events get than non-events.",
        caveat="Overconfident probabilities inflate it.",
        range=(-1, 1), better="higher", no_model="chance", needs="probability",
        function=lambda t: t.risk_of_events / t.events - t.risk_of_non_events / t.non_events,
    ),
)

GAP_SHARES = {"e50": 0.5, "e90": 0.9, "emax": 1.0}
GAP_QUANTILES = tuple(
    Measure(
        name=name, label=name.capitalize(), formula=f"{quantile} of |smooth observed rate − p|",
        meaning=f"{cases} within this distance of the rate at which their events occur.",
        caveat=f"Noise alone keeps it above 0, and it depends on {rests_on}.",
        range=(0, 1), better="lower", needs="probability", by_slope=True,
        undefined="the probabilities are too few, or separate the classes",
    )
    for name, quantile, cases, rests_on in (
        ("e50", "median", "Half of the probabilities are", "the smoother"),
        ("e90", "90th percentile", "Nine probabilities in ten are", "the smoother"),
        ("emax", "maximum", "All the probabilities are", "the curve's ends, where cases are few"),
    )
)

CALIBRATION = (
    Measure(
        name="observed_expected", label="Observed over expected", synonyms=("O/E ratio",), formula="events / Σ p",
        meaning="Above 1 the probabilities are too low on average, and below 1 too high.",
        caveat="Errors in opposite directions cancel.",
        unit="ratio", range=(0, inf), better=1.0, needs="probability", undefined="every probability is 0",
        wald=True, function=lambda t: t.events / t.expected,
    ),
    Measure(
        name="calibration_intercept", label="Calibration intercept", synonyms=("calibration-in-the-large",),
        formula="a in logit P(event) = a + logit(p)",
        meaning="How far all the log-odds must move to be right on average. 0 is ideal.",
        caveat="Says nothing of the spread of the probabilities.",
        better=0.0, needs="probability", undefined="a probability of 0 or 1 was wrong, or one class is absent",
        wald=True, function=lambda t: t.calibration_intercept,
    ),
    Measure(
        name="calibration_slope", label="Calibration slope", formula="b in logit P(event) = a + b × logit(p)",
        meaning="Below 1 the probabilities are too extreme, as after overfitting; above 1, too timid.",
        caveat="Is 1 by construction on the rows that a logit model was fitted to.",
        better=1.0, needs="probability", undefined=NO_LOGIT_FIT, wald=True, function=lambda t: t.calibration_slope,
    ),
    Measure(
        name="ici", label="Integrated calibration index", synonyms=("ICI",),
        formula="mean of |smooth observed rate − p|",
        meaning="How far the average probability is from the rate at which its events occur.",
        caveat="Noise alone keeps it above 0, and it depends on the smoother.",
        range=(0, 1), better="lower", needs="probability",
        undefined="the probabilities are too few, or separate the classes",
    ),
    *GAP_QUANTILES,
    Measure(
        name="recalibration_gain", label="Gain from recalibration",
        formula="Brier score − Brier score after refitting a and b",
        meaning="How much a new intercept and slope would lower the Brier score.",
        caveat="Measured on the rows that gave the new intercept and slope, so a little too high.",
        range=(-1, 1), needs="probability", undefined=NO_LOGIT_FIT,
    ),
    Measure(
        name="hosmer_lemeshow", label="Hosmer-Lemeshow statistic",
        formula="Σ (O − E)² / (E × (1 − E / size)) over risk deciles",
        meaning="How far observed events are from expected ones, decile by decile.",
        caveat="Depends on the grouping, and does not say what is wrong.",
        unit="statistic", range=(0, inf), needs="probability", undefined="a group's probabilities are all 0 or all 1",
    ),
    Measure(
        name="hosmer_lemeshow_p", label="Hosmer-Lemeshow p-value",
        formula="chi-square tail; df is the groups, less 2 on the fitted rows",
        meaning="Small when the probabilities are off by more than chance explains.",
        caveat="Misses real faults in small samples, and flags trivial ones in large samples.",
        unit="p_value", range=(0, 1), needs="probability", undefined="there are too few distinct probabilities",
    ),
    Measure(
        name="spiegelhalter_z", label="Spiegelhalter's z",
        formula="Σ (y − p) × (1 − 2p) / √(Σ (1 − 2p)² × p × (1 − p))",
        meaning="The Brier score's excess over what right probabilities would give. Beyond ±2 is more than chance.",
        caveat="Near 0 on the rows that were fitted, whatever the model.",
        unit="statistic", needs="probability", undefined="every probability is 0, 0.5 or 1",
    ),
)

DEPLOYED_CALIBRATION = (
    Measure(
        name="deployed_observed_expected", label="Observed over expected in deployment",
        formula="π / (π × mean p of events + (1 − π) × mean p of non-events)",
        meaning="Above 1 the probabilities will be too low at the deployment prevalence π, and below 1 too high.",
        caveat=CARRIES_OVER, unit="ratio", range=(0, inf), better=1.0, needs="deployment",
        undefined="every probability is 0",
    ),
    Measure(
        name="deployed_calibration_intercept", label="Calibration intercept in deployment",
        formula="a in logit P(event) = a + logit(p), with the events weighted to a share π",
        meaning="How far all the log-odds must move to be right on average in deployment.",
        caveat=CARRIES_OVER, better=0.0, needs="deployment", undefined=NO_LOGIT_FIT,
    ),
    Measure(
        name="deployed_calibration_slope", label="Calibration slope in deployment",
        formula="b in logit P(event) = a + b × logit(p), with the events weighted to a share π",
        meaning="Below 1 the probabilities will be too extreme in deployment; above 1, too timid.",
        caveat=CARRIES_OVER, better=1.0, needs="deployment", undefined=NO_LOGIT_FIT,
    ),
)

LACK_OF_FIT = Measure(
    name="lack_of_fit_p", label="Lack-of-fit p-value",
    formula="the smallest p-value of the search's score tests, adjusted by Bonferroni's rule",
    meaning="Small when the model misses a curve, an interaction, a column or the like, by more than chance explains.",
    caveat="In a large sample a trivial fault makes it small too: read the verdict beside it.",
    unit="p_value", range=(0, 1), undefined="there is nothing to test",
)

ECE = Measure(
    name="ece", label="Expected calibration error", synonyms=("ECE",),
    formula="mean of |event rate − mean p| over the tenths of p",
    meaning="The ICI's stand-in for the verdict on calibration, where no smooth curve follows the event rates.",
    caveat="Noise alone keeps it above 0. Where p takes few values, they replace the tenths.",
    range=(0, 1), better="lower", needs="probability",
)

PSI = Measure(
    name="psi", label="PSI", synonyms=("population stability index",),
    formula="Σ (b − a) ln(b / a), over bins with the shares a in the baseline and b now",
    meaning="How far a distribution has moved from the baseline's.",
    caveat="Sampling alone makes it positive, the more so in a small batch.",
    range=(0, inf), undefined="the baseline has no such distribution",
)

LIKELIHOOD = (
    Measure(
        name="deviance", label="Deviance", formula="−2 × log-likelihood",
        meaning="The misfit that the model leaves.", caveat="Never rises when a term is added.",
        unit="statistic", range=(0, inf), better="lower", needs="fit",
    ),
    Measure(
        name="null_deviance", label="Null deviance", formula="−2 × log-likelihood of the event rate alone",
        meaning="The misfit with no predictors.", caveat="Grows with n.", unit="statistic", range=(0, inf), needs="fit",
    ),
    Measure(
        name="aic", label="AIC", formula="deviance + 2 × k", meaning="The deviance with a charge for k parameters.",
        caveat=SAME_ROWS, unit="statistic", better="lower", needs="fit",
    ),
    Measure(
        name="aicc", label="AICc", formula="AIC + 2 × k × (k + 1) / (n − k − 1)",
        meaning="The AIC, adjusted for a small sample.", caveat=SAME_ROWS,
        unit="statistic", better="lower", needs="fit", undefined="there are too few cases for the parameters",
    ),
    Measure(
        name="bic", label="BIC", formula="deviance + k × ln(n)",
        meaning="The deviance with a charge for parameters that grows with n.", caveat=SAME_ROWS,
        unit="statistic", better="lower", needs="fit",
    ),
)
# fmt: on
