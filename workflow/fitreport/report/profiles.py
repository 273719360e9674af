"""What leads, and in which words, for each kind of reader. Nothing here can change a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from fitreport.config.schema import ProfileName, SectionKey

Picture = Literal["roc", "precision", "calibration", "matrix", "benefit", "bands", "gains", "kappa"]
Item = TypeVar("Item")


@dataclass(frozen=True, kw_only=True)
class Terms:
    """Nouns whose plural adds an s."""

    case: str = "case"
    event: str = "event"
    non_event: str = "non-event"
    flag: str = "flag"
    false_alarm: str = "false alarm"


@dataclass(frozen=True, kw_only=True)
class Profile:
    subtitle: str
    body: tuple[SectionKey, ...]
    """The sections between the summary and those that most runs lack."""
    kept: tuple[SectionKey, ...]
    """Those that are printed whole if the main text would be too long, the surest first."""
    in_full: tuple[SectionKey, ...] = ()
    """Those that are printed with their details, at any length."""
    pictures: tuple[Picture, ...]
    """Page one has the first three of these that the model allows."""
    optimum: str | None
    """The rule whose threshold page one offers when there are no costs. None where it is no matter of statistics."""
    headline: tuple[str, ...]
    """The measures of page one. One that a run does not have is passed over."""
    compared: tuple[str, ...]
    """Those that page one has room for with several models."""
    followed: tuple[str, ...] = ("auc", "observed_expected", "sensitivity", "specificity")
    """Those whose history is drawn where none is checked."""
    extras: tuple[SectionKey, ...] = ()
    """Appendices of its own."""
    is_about_workload: bool = False
    """Whether precision comes before the ROC curve, and the volume of flags is tabulated."""
    terms: Terms = field(default_factory=Terms)
    labels: Mapping[str, str] = field(default_factory=dict)
    """By measure, the field's own name for it."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """The same by section."""

    def in_order(self, of_roc: Item, of_precision: Item) -> tuple[Item, Item]:
        return (of_precision, of_roc) if self.is_about_workload else (of_roc, of_precision)

    @property
    def first_kept(self) -> tuple[SectionKey, ...]:
        asked_for: tuple[SectionKey, ...] = ("comparison", "baseline", "fairness", "pooled", "follow_up", "costs")
        surest: tuple[SectionKey, ...] = ("checks", "expected", "recalibration", *self.kept[:3])
        return (*surest, *asked_for, *self.kept[3:], "subgroups", "history")

    @property
    def sections(self) -> tuple[SectionKey, ...]:
        occasional: tuple[SectionKey, ...] = ("comparison", "pooled", "subgroups", "fairness", "baseline", "history")
        appendices: tuple[SectionKey, ...] = (
            "equation",
            "reference",
            *self.extras,
            "methods",
            "glossary",
            "provenance",
            "signoff",
        )
        return ("summary", "checks", "expected", "recalibration", *self.body, *occasional, *appendices)


# fmt: off
PROFILES: dict[ProfileName, Profile] = {
    "general": Profile(
        subtitle="Model performance report",
        body=("data", "follow_up", "gaps", "model", "effects", "classification", "threshold", "discrimination",
              "calibration", "lack_of_fit", "grades", "costs", "decisions", "validation"),
        kept=("discrimination", "calibration", "threshold", "data", "classification", "lack_of_fit", "validation"),
        pictures=("roc", "calibration", "matrix", "bands"),
        optimum="max_accuracy",
        headline=("auc", "brier", "accuracy", "sensitivity", "specificity", "precision", "mcc", "expected_cost"),
        compared=("auc", "threshold", "sensitivity", "specificity", "accuracy", "expected_cost"),
    ),
    "teaching": Profile(
        subtitle="Goodness of fit, with the working shown",
        body=("data", "follow_up", "gaps", "model", "effects", "classification", "working", "threshold",
              "discrimination", "costs", "calibration", "lack_of_fit", "grades", "decisions", "validation"),
        kept=("classification", "threshold", "costs", "data", "discrimination"),
        in_full=("working",),
        pictures=("matrix", "kappa", "roc"),
        optimum="max_accuracy",
        headline=("accuracy", "kappa", "f1", "mcc", "sensitivity", "specificity", "auc", "expected_cost"),
        compared=("threshold", "accuracy", "kappa", "f1", "mcc", "auc"),
    ),
    # What leads is what Van Calster et al. (arXiv:2412.10288) advise, and accuracy and F1 are not among it.
    "clinical": Profile(
        subtitle="Clinical prediction model report",
        body=("data", "follow_up", "gaps", "discrimination", "calibration", "lack_of_fit", "grades", "decisions",
              "validation", "model", "effects", "classification", "threshold", "costs"),
        kept=("discrimination", "calibration", "decisions", "data", "validation", "lack_of_fit", "model"),
        pictures=("roc", "calibration", "benefit", "matrix", "bands"),
        optimum=None,
        headline=("auc", "observed_expected", "calibration_slope", "net_benefit", "sensitivity", "specificity",
                  "precision", "expected_cost"),
        compared=("auc", "observed_expected", "calibration_slope", "threshold", "net_benefit"),
        in_full=("data", "equation", "methods"),
        extras=("tripod",),
        # To an epidemiologist a case is someone with the outcome.
        terms=Terms(case="observation", flag="positive result", false_alarm="false positive"),
        labels={"auc": "AUC (c-statistic)", "precision": "Positive predictive value"},
        titles={"decisions": "Clinical utility"},
    ),
    "credit": Profile(
        subtitle="Credit model validation report",
        body=("discrimination", "grades", "calibration", "lack_of_fit", "validation", "data", "follow_up", "gaps",
              "model", "effects", "classification", "threshold", "costs", "decisions"),
        kept=("discrimination", "grades", "calibration", "data", "validation", "lack_of_fit", "classification"),
        pictures=("roc", "bands", "matrix"),
        optimum="youden",
        headline=("gini", "ks", "auc", "observed_expected", "brier", "sensitivity", "flag_rate", "expected_cost"),
        compared=("gini", "ks", "observed_expected", "threshold", "sensitivity", "expected_cost"),
        terms=Terms(case="account", event="default", non_event="non-default"),
        labels={"gini": "Gini (accuracy ratio)", "ks": "KS statistic", "sensitivity": "Hit rate",
                "fpr": "False alarm rate"},
        titles={"discrimination": "Discriminatory power"},
    ),
    "fraud": Profile(
        subtitle="Fraud detection report",
        body=("discrimination", "decisions", "costs", "classification", "threshold", "validation", "calibration",
              "lack_of_fit", "grades", "data", "follow_up", "gaps", "model", "effects"),
        kept=("discrimination", "decisions", "threshold", "classification", "data", "validation"),
        pictures=("precision", "gains", "matrix"),
        optimum="max_f1",
        headline=("average_precision", "precision", "sensitivity", "lift", "flag_rate", "expected_cost", "auc"),
        compared=("average_precision", "threshold", "precision", "sensitivity", "flag_rate", "expected_cost"),
        is_about_workload=True,
        terms=Terms(event="fraud", non_event="genuine case", flag="alert", false_alarm="false alert"),
        labels={"sensitivity": "Recall", "flag_rate": "Alert rate", "deployed_flag_rate": "Alert rate in deployment"},
        titles={"discrimination": "Precision and recall", "decisions": "Alert volume and lift"},
    ),
}
# fmt: on
