"""How the measures relate: each identity is a second route to a figure that the working has already reached."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Identity:
    name: str
    """As a sentence would refer to it, if it has to be left out."""
    lesson: str
    left: str
    formula: str
    """A ± takes the sign of the left side."""
    spelt_out: str = ""
    """The formula term by term, where it is shown as a sum."""
    divisors: tuple[str, ...] = ()
    """Those that can be 0 although every term is defined."""


# fmt: off
IDENTITIES = (
    Identity(
        name="accuracy as a weighted mean",
        lesson="Accuracy is a weighted mean of sensitivity and specificity, so the commoner class dominates it.",
        left="accuracy", formula="prevalence × sensitivity + (1 − prevalence) × specificity",
    ),
    Identity(
        name="J from balanced accuracy",
        lesson="Equal weights give balanced accuracy. J is the same, rescaled so that chance is 0.",
        left="Youden's J", formula="2 × balanced accuracy − 1",
    ),
    Identity(
        name="Bayes' rule",
        lesson="Bayes' rule turns sensitivity, the chance of a flag given an event, into the chance of an event given "
        "a flag.",
        left="precision",
        formula="sensitivity × prevalence / (sensitivity × prevalence + false positive rate × (1 − prevalence))",
    ),
    Identity(
        name="Bayes' rule in odds",
        lesson="The same in odds: the odds before a flag, times LR+, are the odds after it, TP / FP.",
        left="signal to noise", formula="prevalence / (1 − prevalence) × LR+",
    ),
    Identity(
        name="the odds ratio from the likelihood ratios",
        lesson="Divide the odds after a flag by those after none, and the prevalence cancels.",
        left="diagnostic odds ratio", formula="LR+ / LR−",
    ),
    Identity(
        name="lift from sensitivity",
        lesson="Lift is also the share of events caught for the share of cases flagged.",
        left="lift", formula="sensitivity / flag rate",
    ),
    Identity(
        name="F1 as a harmonic mean",
        lesson="F1 is a harmonic mean, which leans to the smaller of its two parts.",
        left="F1", formula="2 / (1 / precision + 1 / sensitivity)", divisors=("precision", "sensitivity"),
    ),
    Identity(
        name="markedness",
        lesson="Markedness is J, or informedness, with prediction and outcome swapped.",
        left="markedness", formula="precision + NPV − 1",
    ),
    Identity(
        name="MCC as a geometric mean",
        lesson="MCC is the geometric mean of informedness and markedness, with the sign that they share.",
        left="MCC", formula="±√(Youden's J × markedness)",
    ),
    Identity(
        name="chi-square from expected counts",
        lesson="Pearson's sum over the four cells comes to n × MCC². A cell's E is its row total × column total / n.",
        left="chi-square", formula="Σ (count − E)² / E",
        spelt_out=" + ".join(f"({cell} − expected {cell})² / expected {cell}" for cell in ("TP", "FP", "FN", "TN")),
    ),
    Identity(
        name="kappa from MCC",
        lesson="Kappa is MCC times a factor of at most 1. The factor is 1 when the flag rate equals the prevalence.",
        left="kappa",
        formula="MCC × 2 × √(prevalence × (1 − prevalence) × flag rate × (1 − flag rate)) / (1 − expected accuracy)",
    ),
    Identity(
        name="PRE in kappa's form",
        lesson="PRE is kappa with a stricter rival: always predicting the commoner class, not flagging at random.",
        left="PRE", formula="(accuracy − null accuracy) / (1 − null accuracy)",
    ),
)
# fmt: on
