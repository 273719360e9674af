"""The measures of a 2x2 table. To add one, add a record here."""

from dataclasses import replace
from math import inf, sqrt

import numpy as np
from scipy.special import ndtr

from fitreport.stats.arrays import Floats
from fitreport.stats.confusion_matrix import ConfusionMatrix
from fitreport.stats.costs import cost_per_case
from fitreport.stats.measures.record import Measure

NO_EVENTS = "there are no events"
NO_NON_EVENTS = "there are no non-events"
NONE_FLAGGED = "no row is flagged"
ALL_FLAGGED = "every row is flagged"
EMPTY_MARGIN = "every row is classified alike, or has the same outcome"


def _f_score(t: ConfusionMatrix, beta: float) -> Floats:
    return (1 + beta**2) * t.tp / ((1 + beta**2) * t.tp + beta**2 * t.fn + t.fp)


def _d_prime(t: ConfusionMatrix) -> Floats:
    return t.z_rates[0] - t.z_rates[1]


def _half_added(t: ConfusionMatrix) -> str:
    return "corrected: a rate is 0 or 1, so 0.5 was added to each cell" if t.has_empty_cell.any() else ""


def _expected_cost(t: ConfusionMatrix) -> Floats:
    if t.deployed_prevalence is None:
        return (t.non_event_cost + t.event_cost) / t.n
    return cost_per_case(t.non_event_cost / t.non_events, t.event_cost / t.events, t.deployed_prevalence)


def _net_benefit(t: ConfusionMatrix) -> Floats:
    risk = np.asarray(t.risk)
    return np.where(risk < 1, (t.tp - t.fp * risk / (1 - risk)) / t.n, np.nan)


def _deployed_net_benefit(t: ConfusionMatrix) -> Floats:
    risk, share = np.asarray(t.risk), t.prevalence_in_use
    return np.where(risk < 1, t.tpr * share - t.fpr * (1 - share) * risk / (1 - risk), np.nan)


def _deployed_flag_rate(t: ConfusionMatrix) -> Floats:
    return t.tpr * t.prevalence_in_use + t.fpr * (1 - t.prevalence_in_use)


# fmt: off
AT_THRESHOLD: tuple[Measure, ...] = (
    Measure(
        name="tp", label="True positives", synonyms=("hits",), formula="TP",
        meaning="Events that were flagged.", caveat="Grows with the number of rows.",
        unit="count", range=(0, inf), share=lambda t: (t.tp, t.n),
    ),
    Measure(
        name="fp", label="False positives", synonyms=("false alarms",), formula="FP",
        meaning="Non-events that were flagged.", caveat="Grows with the number of rows.",
        unit="count", range=(0, inf), share=lambda t: (t.fp, t.n),
    ),
    Measure(
        name="fn", label="False negatives", synonyms=("misses",), formula="FN",
        meaning="Events that were not flagged.", caveat="Grows with the number of rows.",
        unit="count", range=(0, inf), share=lambda t: (t.fn, t.n),
    ),
    Measure(
        name="tn", label="True negatives", synonyms=("correct rejections",), formula="TN",
        meaning="Non-events that were not flagged.", caveat="Grows with the number of rows.",
        unit="count", range=(0, inf), share=lambda t: (t.tn, t.n),
    ),
    Measure(
        name="correct", label="Correct classifications", synonyms=("accuracy count",), formula="TP + TN",
        meaning="How many classifications were right.", caveat="Large whenever one class is rare.",
        unit="count", range=(0, inf), better="higher", no_model="constant", share=lambda t: (t.tp + t.tn, t.n),
    ),
    Measure(
        name="accuracy", label="Accuracy", synonyms=("accuracy rate",), formula="(TP + TN) / n",
        meaning="The share of classifications that are right.",
        caveat="High whenever one class is rare, even with no model: read it beside the null accuracy.",
        unit="share", range=(0, 1), better="higher", no_model="constant", share=lambda t: (t.tp + t.tn, t.n),
    ),
    Measure(
        name="relative_accuracy", label="Relative accuracy", formula="accuracy / null accuracy",
        meaning="How many times as accurate as always calling the commoner class.",
        caveat="Has little room above 1 when one class is rare.",
        range=(0, 2), better="higher", no_model="constant", function=lambda t: t.accuracy / t.null_accuracy,
    ),
    Measure(
        name="pre", label="Proportional reduction in error", synonyms=("PRE", "a pseudo-R²"),
        formula="1 − (1 − accuracy) / (1 − null accuracy)",
        meaning="The share of the errors made with no model that the model avoids.",
        caveat="Negative when the model makes more errors than always calling the commoner class.",
        range=(-inf, 1), better="higher", no_model="constant",
        function=lambda t: 1 - (t.fp + t.fn) / np.minimum(t.events, t.non_events),
    ),
    Measure(
        name="sensitivity", label="Sensitivity", synonyms=("true positive rate", "recall", "hit rate"),
        formula="TP / (TP + FN)", meaning="The share of events that are flagged.",
        caveat="Flagging every row makes it 100%.",
        unit="share", range=(0, 1), better="higher", no_model="chance", undefined=NO_EVENTS,
        share=lambda t: (t.tp, t.events),
    ),
    Measure(
        name="fnr", label="False negative rate", synonyms=("miss rate", "type II error rate"),
        formula="FN / (TP + FN)", meaning="The share of events that are missed.",
        caveat="Flagging every row makes it 0.",
        unit="share", range=(0, 1), better="lower", no_model="chance", undefined=NO_EVENTS,
        share=lambda t: (t.fn, t.events),
    ),
    Measure(
        name="specificity", label="Specificity", synonyms=("true negative rate", "correct rejection rate"),
        formula="TN / (TN + FP)", meaning="The share of non-events that are left alone.",
        caveat="When events are rare, most flags can be false even though it is high: see precision.",
        unit="share", range=(0, 1), better="higher", no_model="chance", undefined=NO_NON_EVENTS,
        share=lambda t: (t.tn, t.non_events),
    ),
    Measure(
        name="fpr", label="False positive rate", synonyms=("false alarm rate", "type I error rate"),
        formula="FP / (TN + FP)", meaning="The share of non-events that are flagged.",
        caveat="Not the share of flags that are false: that is the false discovery rate.",
        unit="share", range=(0, 1), better="lower", no_model="chance", undefined=NO_NON_EVENTS,
        share=lambda t: (t.fp, t.non_events),
    ),
    Measure(
        name="precision", label="Precision", synonyms=("positive predictive value", "PPV", "true discovery rate"),
        formula="TP / (TP + FP)", meaning="The share of flagged rows that are events.",
        caveat="Falls as events get rarer, so it does not carry over to another prevalence.",
        unit="share", range=(0, 1), better="higher", no_model="chance", undefined=NONE_FLAGGED,
        share=lambda t: (t.tp, t.flagged),
    ),
    Measure(
        name="fdr", label="False discovery rate", formula="FP / (TP + FP)",
        meaning="The share of flagged rows that are not events.", caveat="Rises as events get rarer.",
        unit="share", range=(0, 1), better="lower", no_model="chance", undefined=NONE_FLAGGED,
        share=lambda t: (t.fp, t.flagged),
    ),
    Measure(
        name="npv", label="Negative predictive value", synonyms=("NPV",), formula="TN / (TN + FN)",
        meaning="The share of unflagged rows that are not events.", caveat="High whenever events are rare.",
        unit="share", range=(0, 1), better="higher", no_model="chance", undefined=ALL_FLAGGED,
        share=lambda t: (t.tn, t.cleared),
    ),
    Measure(
        name="balanced_accuracy", label="Balanced accuracy", formula="(sensitivity + specificity) / 2",
        meaning="The accuracy if both classes were equally common.", caveat="Ignores how common they really are.",
        unit="share", range=(0, 1), better="higher", no_model="chance", function=lambda t: (t.tpr + t.tnr) / 2,
    ),
    Measure(
        name="youden_j", label="Youden's J", synonyms=("informedness",), formula="sensitivity + specificity − 1",
        meaning="How much more often an event is flagged than a non-event.",
        caveat="Weighs the two error rates alike, whatever the errors cost.",
        range=(-1, 1), better="higher", no_model="chance", function=lambda t: t.tpr - t.fpr,
    ),
    Measure(
        name="expected_accuracy", label="Expected accuracy", synonyms=("chance agreement",),
        formula="((TP + FP) × (TP + FN) + (TN + FN) × (TN + FP)) / n²",
        meaning="The accuracy of flagging as many rows at random.", caveat="Moves with the threshold.",
        unit="share", range=(0, 1), function=lambda t: t.expected_accuracy,
    ),
    Measure(
        name="kappa", label="Cohen's kappa", formula="(accuracy − expected accuracy) / (1 − expected accuracy)",
        meaning="Agreement of prediction and outcome beyond chance. Below 0 is worse than chance.",
        caveat="Depends on the margins, so it compares poorly across data sets.",
        range=(-1, 1), better="higher", no_model="chance", undefined="all rows share one prediction and one outcome",
        function=lambda t: 2 * (t.tp * t.tn - t.fp * t.fn) / (t.flagged * t.non_events + t.cleared * t.events),
    ),
    Measure(
        name="f1", label="F1", synonyms=("F-score",), formula="2 × TP / (2 × TP + FN + FP)",
        meaning="The harmonic mean of precision and sensitivity.",
        caveat="Ignores correct rejections, and changes when the classes are swapped.",
        range=(0, 1), better="higher", no_model="constant", undefined="there are no events and no flags",
        function=lambda t: _f_score(t, 1),
    ),
    Measure(
        name="f_beta", label="F-beta", formula="(1 + β²) × TP / ((1 + β²) × TP + β² × FN + FP)",
        meaning="The F-score with sensitivity counted β times as much as precision.",
        caveat="Ignores correct rejections; β is no substitute for real costs.",
        range=(0, 1), better="higher", no_model="constant", undefined="there are no events and no flags",
        function=lambda t: _f_score(t, t.beta),
    ),
    Measure(
        name="mcc", label="Matthews correlation", synonyms=("MCC", "phi"),
        formula="(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        meaning="The correlation of prediction and outcome, from all four cells. Below 0 is worse than chance.",
        caveat="Takes no account of which error costs more.",
        range=(-1, 1), better="higher", no_model="chance", undefined=EMPTY_MARGIN, function=lambda t: t.phi,
    ),
    Measure(
        name="chi_square", label="Chi-square", formula="n × MCC²",
        meaning="Pearson's statistic for the table, with no continuity correction.",
        caveat="Grows with n, and is no valid test at a tuned threshold or with clusters or sampling weights.",
        unit="statistic", range=(0, inf), undefined=EMPTY_MARGIN, function=lambda t: t.n * t.phi**2,
    ),
    Measure(
        name="signal_to_noise", label="Signal to noise", formula="TP / FP",
        meaning="Hits for each false alarm.", caveat="Unstable when false alarms are few.",
        unit="ratio", range=(0, inf), better="higher", no_model="chance", undefined="there are no false positives",
        function=lambda t: t.tp / t.fp,
    ),
    Measure(
        name="d_prime", label="d′", synonyms=("sensitivity index",), formula="z(sensitivity) − z(false positive rate)",
        meaning="How far apart the two classes lie, in standard deviations.",
        caveat="Assumes normal scores with equal spread in both classes.",
        better="higher", no_model="chance", function=_d_prime, note=_half_added,
    ),
    Measure(
        name="criterion", label="Criterion", synonyms=("response bias",),
        formula="−(z(sensitivity) + z(false positive rate)) / 2",
        meaning="How reluctant the rule is to flag: 0 is midway between the classes.",
        caveat="Rests on the same assumption as d′.",
        function=lambda t: -(t.z_rates[0] + t.z_rates[1]) / 2, note=_half_added,
    ),
    Measure(
        name="auc_from_d_prime", label="AUC implied by d′", formula="Φ(d′ / √2)",
        meaning="The AUC that this one table implies.",
        caveat="Equals the real AUC only for normal scores with equal spread.",
        range=(0, 1), better="higher", no_model="chance", function=lambda t: ndtr(_d_prime(t) / sqrt(2)),
        note=_half_added,
    ),
    Measure(
        name="lr_positive", label="Positive likelihood ratio", synonyms=("LR+",),
        formula="sensitivity / false positive rate", meaning="The factor by which a flag multiplies the odds.",
        caveat="Unstable when false alarms are few.",
        unit="ratio", range=(0, inf), better="higher", no_model="chance",
        undefined="there are no false positives, or no events", function=lambda t: t.tpr / t.fpr,
    ),
    Measure(
        name="lr_negative", label="Negative likelihood ratio", synonyms=("LR−",),
        formula="false negative rate / specificity", meaning="The factor by which no flag multiplies the odds.",
        caveat="Unstable when misses are few.",
        unit="ratio", range=(0, inf), better="lower", no_model="chance",
        undefined="there are no true negatives, or no events", function=lambda t: t.fnr / t.tnr,
    ),
    Measure(
        name="diagnostic_odds_ratio", label="Diagnostic odds ratio", formula="(TP × TN) / (FP × FN)",
        meaning="The odds of an event when flagged, over the odds when not.",
        caveat="Very different pairs of sensitivity and specificity give the same value.",
        unit="ratio", range=(0, inf), better="higher", no_model="chance",
        undefined="there are no false positives, or no false negatives", function=lambda t: t.tp * t.tn / (t.fp * t.fn),
    ),
    Measure(
        name="flag_rate", label="Flag rate", synonyms=("alert rate",), formula="(TP + FP) / n",
        meaning="The share of rows that are flagged: the workload.", caveat="Says nothing of whether flags are right.",
        unit="share", range=(0, 1), share=lambda t: (t.flagged, t.n),
    ),
    Measure(
        name="approval_rate", label="Approval rate", formula="(TN + FN) / n",
        meaning="The share of rows that are not flagged: where a flag declines, the share that is approved.",
        caveat="Its ratio between two groups is not that of the flag rate. Check the side that people want.",
        unit="share", range=(0, 1), share=lambda t: (t.cleared, t.n),
    ),
    Measure(
        name="lift", label="Lift", formula="precision / prevalence",
        meaning="How many times as common events are among flagged rows as among all.",
        caveat="Cannot pass 1 / prevalence, and is highest where few rows are flagged.",
        unit="ratio", range=(0, inf), better="higher", no_model="chance",
        undefined="no row is flagged, or there are no events", function=lambda t: t.tpr * t.n / t.flagged,
    ),
    Measure(
        name="expected_cost", label="Cost per case", synonyms=("expected cost",),
        formula="cost of FP × false positive rate × (1 − π) + cost of FN × false negative rate × π",
        meaning="What errors cost on average for each case, at the prevalence π in use.",
        caveat="Only as good as the stated costs and prevalence. Any costs of TP and TN are added likewise.",
        unit="money", range=(0, inf), better="lower", no_model="constant", needs="costs", function=_expected_cost,
    ),
    Measure(
        name="rate_cost", label="Cost by rates",
        formula="cost of FP × false positive rate + cost of FN × false negative rate",
        meaning="What errors cost for one event and one non-event together.",
        caveat="Ignores prevalence, so it can favour a rule that costs more: decide by the cost per case.",
        unit="money", range=(0, inf), better="lower", no_model="constant", needs="costs",
        function=lambda t: t.non_event_cost / t.non_events + t.event_cost / t.events,
    ),
    Measure(
        name="net_benefit", label="Net benefit", formula="TP / n − FP / n × t / (1 − t)",
        meaning="Hits per case, less false alarms at the exchange rate that the threshold t implies.",
        caveat="Meaningful only at thresholds that someone would really act on.",
        range=(-inf, 1), better="higher", no_model="constant", needs="probability",
        undefined="it needs a threshold that is a probability under 1", function=_net_benefit,
    ),
    Measure(
        name="standardized_net_benefit", label="Standardised net benefit", formula="net benefit / prevalence",
        meaning="The net benefit as a share of that of flagging every event and nothing else.",
        caveat="Is at the prevalence of these rows, and still depends on it.",
        range=(-inf, 1), better="higher", no_model="constant", needs="probability",
        undefined="it needs events, and a threshold that is a probability under 1",
        function=lambda t: _net_benefit(t) * t.n / t.events,
    ),
    Measure(
        name="deployed_precision", label="Precision in deployment",
        formula="sensitivity × π / (sensitivity × π + false positive rate × (1 − π))",
        meaning="The precision to expect at the deployment prevalence π.",
        caveat="Assumes that sensitivity and specificity carry over.",
        unit="share", range=(0, 1), better="higher", no_model="chance", needs="deployment", undefined=NONE_FLAGGED,
        function=lambda t: t.tpr * t.prevalence_in_use / _deployed_flag_rate(t),
    ),
    Measure(
        name="deployed_npv", label="Negative predictive value in deployment",
        formula="specificity × (1 − π) / (specificity × (1 − π) + false negative rate × π)",
        meaning="The negative predictive value to expect at the deployment prevalence π.",
        caveat="Assumes that sensitivity and specificity carry over.",
        unit="share", range=(0, 1), better="higher", no_model="chance", needs="deployment", undefined=ALL_FLAGGED,
        function=lambda t: 1 / (1 + t.fnr * t.prevalence_in_use / (t.tnr * (1 - t.prevalence_in_use))),
    ),
    Measure(
        name="deployed_flag_rate", label="Flag rate in deployment",
        formula="sensitivity × π + false positive rate × (1 − π)",
        meaning="The share of cases to expect flagged at the deployment prevalence π.",
        caveat="Assumes that sensitivity and specificity carry over.",
        unit="share", range=(0, 1), needs="deployment", function=_deployed_flag_rate,
    ),
    Measure(
        name="deployed_net_benefit", label="Net benefit in deployment",
        formula="sensitivity × π − false positive rate × (1 − π) × t / (1 − t)",
        meaning="The net benefit to expect at the deployment prevalence π.",
        caveat="Assumes that sensitivity and specificity carry over.",
        range=(-inf, 1), better="higher", no_model="constant", needs="deployment",
        undefined="it needs both classes, and a threshold that is a probability under 1",
        function=_deployed_net_benefit,
    ),
)

SECOND_NAMES = {"precision_in_use": "deployed_precision", "npv_in_use": "deployed_npv"}
"""The tables and the checks know these measures by both names. A report shows each once."""
AT_THRESHOLD += tuple(
    replace(each, name=second, label=each.label.replace("deployment", "use"), meaning=f"The same as {first}.")
    for second, first in SECOND_NAMES.items() for each in AT_THRESHOLD if each.name == first
)

THRESHOLD = Measure(
    name="threshold", label="Threshold", synonyms=("cut-off",), formula="t", unit="score",
    meaning="The score beyond which a row is flagged.",
    caveat="One that was tuned on the data moves from sample to sample.",
)
# fmt: on
