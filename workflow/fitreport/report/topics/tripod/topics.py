"""What each item of TRIPOD+AI asks for, and which sections hold it in this run.

Item numbers are those of Collins et al., BMJ 2024;385:e078378. The wording is not.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import isfinite

from fitreport.report.topics import equation, size
from fitreport.report.topics.baseline import answer as baseline_answer
from fitreport.report.topics.subgroups import splits
from fitreport.report.view import View

LEARNS_FROM_DATA = re.compile(r"\b(bs|ns|cr|cs|cc|rcs|poly|scale|center|standardize|cut|mean|median|sd)\s*\(")


@dataclass(frozen=True)
class Need:
    """One thing that a topic asks for."""

    what: str
    sections: tuple[str, ...] = ()
    """Any one of these holds it. With none, only the author can give it."""


@dataclass(frozen=True)
class Topic:
    items: str
    title: str
    needs: tuple[Need, ...]
    """Empty if the topic does not apply."""
    remark: str = ""
    """Why it does not apply or, if every need is met, what could still be missing."""


def topics(view: View) -> list[Topic]:
    run = _Run(view)
    return [*_opening(run), *_data(run), *_analysis(run), *_declarations(), *_results(run), *_discussion(run)]


class _Run:
    """The facts on which the answers turn."""

    def __init__(self, view: View) -> None:
        self.view, self.data, self.audit = view, view.config.data, view.config.audit
        self.outcome = view.findings.data.outcome_type
        self.is_followed = self.outcome.applies("follow_up")
        self.fitted = [model for model in view.models if model.is_fitted]
        earlier = [model.description for model in view.models if not model.is_fitted]
        self.has_column = any(each.column for each in earlier)
        self.has_formula = not all(model.description.column for model in view.models)
        self.has_earlier_formula, self.has_earlier_model = not all(each.column for each in earlier), bool(earlier)
        self.held_elsewhere = dict.fromkeys(each.held_elsewhere for each in sorted(earlier, key=lambda each: each.kind))
        self.has_estimator = any(model.estimator for model in view.config.models.values())
        self.has_equations = all(model.summary.coefficients for model in self.fitted) and not self.has_estimator
        self.is_tuned = any(model.summary.is_chosen for model in self.fitted)
        self.evaluates = self.has_earlier_model or view.has_holdout
        self.is_sized = view.single and size.to_validate(view, view.lead) is not None
        self.not_developed = "" if self.fitted else "No model was developed here."
        self.not_evaluated = "" if self.evaluates else "There are no separate evaluation data."
        self.is_validated = all(not model.findings.leading_basis.is_learnt_from for model in view.models)
        self.has_resamples = all(model.has_resamples for model in view.models)
        self.dropped = view.findings.data.rows_used < view.findings.data.rows_read
        self.shows_all_by_group = len(splits.models(view)) == len(view.models)
        self.splits = [split for split in splits.splits(view) if not split.is_time]


def _topic(items: str, title: str, *needs: Need | str | None, remark: str = "", unless: str = "") -> Topic:
    """A string is a need that only the author can meet, and None one that does not arise.

    `unless` is the reason, if there is one, why the whole topic does not apply.
    """
    if unless:
        return Topic(items, title, (), unless)
    return Topic(items, title, tuple(Need(each) if isinstance(each, str) else each for each in needs if each), remark)


def _held(what: str, *sections: str, when: object = True) -> Need:
    return Need(what, sections if when else ())


def _opening(run: _Run) -> Iterator[Topic]:
    yield _topic("1", "Title", "the kind of study, its population and its outcome")
    yield _topic("2", "Abstract", _held("the main results", "summary"), "an abstract, which has its own checklist")
    yield _topic(
        "3a–c",
        "Background",
        "clinical context and earlier models",
        _held("purpose", "signoff", when=run.audit and (run.audit.purpose or "").strip()),
        "target population and users",
        "known health inequalities",
    )
    yield _topic("4", "Objectives", "the aims: to develop a model, evaluate one, or both")


def _data(run: _Run) -> Iterator[Topic]:
    yield _topic(
        "5a–b",
        "Data sources",
        "the source, why it was chosen and how representative it is",
        "dates of accrual and follow-up",
    )
    yield _topic("6a–c", "Participants", "setting and centres", "who was eligible", "treatments received")
    yield _topic(
        "7",
        "Data preparation",
        _held("how the file was read", "methods"),
        "earlier cleaning and checks, and whether they were alike across social groups",
    )
    yield _topic(
        "8a–c",
        "Outcome",
        _held("what counts as an event", "summary", "data"),
        _held("the horizon, and how censoring was handled", "follow_up", "methods") if run.is_followed else None,
        f"its clinical definition{'' if run.is_followed else ', horizon'} and rationale",
        "who assessed it, how, and whether blind",
    )
    yield _topic(
        "9a", "Choice of predictors", "how candidates were chosen, and any screening", unless=run.not_developed
    )
    yield _topic(
        "9b–c",
        "Predictors",
        _held("the predictors' names", "data", "model") if run.has_formula else None,
        "the predictors behind the supplied score" if run.has_column else None,
        "definitions",
        "when, how and by whom measured, and whether blind",
    )
    yield _topic(
        "10",
        "Sample size",
        "how the size was decided",
        _held(
            "whether it suffices for fitting",
            "data" if run.view.single else "model",
            when=all(map(size.needed, run.fitted)),
        )
        if run.fitted
        else None,
        _held("whether it suffices for evaluation", "data", when=run.is_sized) if run.evaluates else None,
    )
    has_missing = run.view.findings.data.missing_values is not None
    yield _topic(
        "11",
        "Missing data",
        _held("how each model dealt with gaps" if has_missing else "that no value was imputed", "methods"),
        "what the estimator does with a gap" if has_missing and run.has_estimator else None,
        "why values are missing, and what their handling assumes" if has_missing else None,
        _held("the rows left out, by reason" if run.dropped else "that no row was left out", "data"),
        "why those rows were unusable, and whether they differ from the rest" if run.dropped else None,
        remark="Nothing, unless rows were removed or filled in before the file was made.",
    )


def _analysis(run: _Run) -> Iterator[Topic]:
    view = run.view
    yield _topic(
        "12a",
        "Rows for fitting and testing",
        _held("which rows served for fitting and which for testing", "methods", "validation"),
        "why the data were split, given their size" if view.has_holdout else None,
        "which rows chose the estimator's settings" if run.has_estimator else None,
        remark="Nothing, unless these rows also served to choose the predictors, or others were set aside.",
        unless=run.not_developed,
    )
    yield _topic(
        "12b",
        "How predictors enter the model",
        _held("each term as the formula writes it", "model", "methods", when=not run.has_estimator),
        _held("the knots, cut points, centres or scales", "equation", when=_is_written_out(run))
        if any(LEARNS_FROM_DATA.search(model.summary.source) for model in run.fitted)
        else None,
        _held("each category's reference level", "equation", when=_is_written_out(run))
        if any("[T." in each.term for model in run.fitted for each in model.summary.coefficients)
        else None,
        "why each predictor has its form, and any recoding or rescaling before the file was made",
        unless=run.not_developed,
    )
    yield _topic(
        "12c",
        "Model building",
        _held("the type of model", "model", "methods"),
        "why this model, and the steps that led to it",
        "how the estimator's settings were chosen" if run.has_estimator else None,
        _held("an internal validation", "validation", "methods", when=run.is_validated),
        unless=run.not_developed,
    )
    yield _clusters(run)
    yield _topic(
        "12e",
        "Measures used",
        _held("the measures' definitions", "glossary"),
        None if view.single else _held("how models were compared", "methods", when=view.findings.comparisons),
        "why these measures and plots",
    )
    yield _topic(
        "12f, 24",
        "Model updating",
        _held("the recalibration and its result", "recalibration")
        if any(model.summary.parent for model in view.models)
        else None,
        # To fit a formula to an earlier score is to recalibrate it, and no config says where a column came from.
        "whether a fit here recalibrates, extends or refits an earlier model, and if so how and with what result"
        if any(model.summary.learns_ranking for model in run.fitted)
        else None,
        "that the frozen model's threshold was replaced, and why"
        if any(model.description.own_threshold == "overridden" for model in view.models)
        else None,
        remark=("" if run.fitted else "This run fitted nothing. ") + "Report any updating done elsewhere.",
    )
    is_by_formula = run.has_formula and run.has_equations
    yield _topic(
        "12g",
        "How predictions were computed",
        _held("the formula that scored the rows", "model", "methods") if is_by_formula else None,
        None if run.has_equations else "the code or object that scored the rows, where no equation did",
        *run.held_elsewhere,
        unless=run.not_evaluated,
    )
    # No section says whether classes were rebalanced, and the data cannot show it.
    yield _topic(
        "13",
        "Class imbalance",
        "whether either class was sampled or synthesised before the file was made",
        "whether the estimator reweights or resamples the classes" if run.has_estimator else None,
        "whether the weights rebalance the classes" if run.data.weights else None,
        "whether the earlier model was built on rebalanced classes" if run.has_earlier_model else None,
        "why the event rate in use differs from that of these rows" if view.stated_prevalence else None,
        "if so, why and how, and any recalibration afterwards",
    )
    # Subgroups earn no credit here: nothing says that they are social groups.
    disparities = _held("the gaps between groups", "fairness") if view.findings.gaps else None
    yield _topic("14", "Fairness", disparities, "what was done to make the model fair to different groups, and why")
    # To pick a threshold is to develop that much of a model.
    yield _topic(
        "15",
        "Output and threshold",
        _held("the output, and how the threshold was found", "classification"),
        "the clinical case for that threshold",
        unless="" if any(model.chosen.is_tuned for model in view.models) else run.not_developed,
    )
    yield _differences(run)


def _clusters(run: _Run) -> Topic:
    items, title, data = "12d, 23b", "Variation by cluster", run.view.findings.data
    if run.view.findings.pooled:
        return _topic(
            items,
            title,
            _held("performance by centre, and its spread between them", "pooled"),
            "how far the predictors' effects vary between centres, if examined" if run.fitted else None,
        )
    allowed_for = _held("how clustering was allowed for", "data", "methods", when=run.has_resamples)
    if not data.cluster_column:
        # Copies of a row, and the cases of one count, are clusters too, but no centres.
        centres = "whether the rows come from several centres and, if so, how effects and performance vary between them"
        return _topic(items, title, allowed_for if data.clusters else None, centres)
    shown = {split.column.casefold(): len(split.groups) for split in run.splits}
    is_split = shown.get(data.cluster_column.casefold()) == data.clusters
    return _topic(
        items,
        title,
        allowed_for,
        _held("performance by cluster", "subgroups", when=is_split and run.shows_all_by_group),
        "how far effects and performance vary between clusters, if examined",
    )


def _differences(run: _Run) -> Topic:
    holdout = run.data.holdout
    is_random = holdout is not None and holdout.fraction is not None
    return _topic(
        "16",
        "Development and evaluation data",
        _held("how the rows were split", "data", "methods") if holdout and run.fitted else None,
        "how the two sets differ in setting, eligibility, outcome and predictors"
        if run.has_earlier_model or not is_random
        else None,
        "whether the earlier model was built on any of these rows" if run.has_earlier_model else None,
        remark="Nothing: a random split shares one source.",
        unless=run.not_evaluated,
    )


def _declarations() -> Iterator[Topic]:
    yield _topic("17", "Ethics", "who approved the study", "consent, or its waiver")
    yield _topic("18a–d", "Declarations", "funding", "conflicts of interest", "protocol", "registration")
    yield _topic(
        "18e–f",
        "Data and code",
        _held("the software and its settings", "provenance"),
        "where the data and all the code can be had",
    )
    yield _topic("19", "Patients and public", "how they were involved, or that they were not")


def _results(run: _Run) -> Iterator[Topic]:
    view, weights = run.view, run.data.weights
    yield _topic(
        "20a",
        "Participant flow",
        _held("the rows used, with and without the outcome", "data"),
        "the flow up to the data file",
        _held("the follow-up", "follow_up") if run.is_followed else "any follow-up time",
    )
    yield _topic(
        "20b",
        "Characteristics",
        _held("a summary of the predictors", "data", when=run.has_formula and view.findings.data.columns),
        "demographics, dates and treatments, by source and by group",
    )
    # A baseline is some earlier run, and nothing records whether its rows are those that the model was built on.
    has_shifts = run.has_earlier_formula and any(shift.kind == "predictor" for shift in baseline_answer.shifts(view))
    yield _topic(
        "20c",
        "Case mix compared",
        _held("the predictors beside the development data's", "baseline", when=has_shifts),
        "the event rate beside the development data's"
        if has_shifts and not (view.baseline and view.baseline.cases)
        else None,
        "whether the baseline is the development data; demographics" if has_shifts else None,
        unless=run.not_evaluated,
    )
    yield _topic(
        "21",
        "Size and events of each analysis",
        _held("the size and events of each analysis", "data", "methods"),
        "the unweighted number of events" if weights and weights.kind == "sampling" else None,
        "the number of participants, if one can have several rows" if view.findings.data.clusters else None,
        _held(observed, "follow_up") if (observed := run.outcome.words.observed_events) else None,
        "the size and events of the samples that tuned the model" if run.is_tuned or run.has_estimator else None,
        remark="Nothing, if each case is one participant and the study has no other analyses.",
    )
    yield _specification(run)
    yield _performance(run)


def _is_written_out(run: _Run) -> bool:
    written = [model.summary.written for model in run.fitted]
    return len(run.view.models) <= equation.MOST_MODELS and all(each and not each.withheld for each in written)


def _specification(run: _Run) -> Topic:
    lacks_estimates = any(not isfinite(term.estimate) for model in run.fitted for term in model.summary.coefficients)
    return _topic(
        "22",
        "The full model",
        _held("the coefficients", "model", when=all(model.summary.coefficients for model in run.fitted)),
        "what to do about the terms with no estimate" if lacks_estimates else None,
        "the fitted estimator, or the code that makes it" if run.has_estimator else None,
        _held("the whole equation", "equation")
        if _is_written_out(run)
        else "the unrounded model, from the results' “models” folder"
        if not all(model.estimator for model in run.view.config.models.values())
        else None,
        "any limits on reuse",
        unless=run.not_developed,
    )


def _performance(run: _Run) -> Topic:
    view = run.view
    all_risks = len(view.probabilities) == len(view.models)
    has_slopes = all(isfinite(model.leading("calibration_slope").estimate) for model in view.probabilities)
    has_intervals = run.has_resamples and all(isfinite(model.leading("auc").lower) for model in view.models)
    return _topic(
        "23a",
        "Performance, with intervals",
        _held("discrimination", "discrimination"),
        _held("calibration", "calibration", when=view.probabilities),
        None if has_slopes else "the calibration slopes that could not be estimated",
        _held("net benefit", "decisions", when=view.probabilities),
        None if all_risks else "risks in place of any bare score, so that its calibration can be judged",
        _held("intervals for net benefit", "reference", when=run.shows_all_by_group)
        if all_risks and has_intervals and not view.single
        else None,
        None if has_intervals else "the intervals that are missing",
        None if run.is_validated else "figures free of optimism",
        _held("results in key subgroups", "subgroups", when=run.splits),
        "the groups or models that the subgroups' section leaves out"
        if run.splits and (any(split.left_out for split in run.splits) or not run.shows_all_by_group)
        else None,
        remark="Nothing, if the subgroups shown are the key ones.",
    )


def _discussion(run: _Run) -> Iterator[Topic]:
    yield _topic(
        "25",
        "Interpretation",
        _held("a reading of the figures", "summary"),
        "the results' meaning beside the aims, earlier studies and fairness",
    )
    has_warnings = any(alert.severity != "note" for alert in run.view.findings.alerts)
    yield _topic(
        "26",
        "Limitations",
        _held("the warnings", "summary") if has_warnings else None,
        _held("limits of use", "signoff") if run.audit and (run.audit.limits_of_use or "").strip() else None,
        "the study's weaknesses, and their effect on bias, precision and reach",
    )
    yield _topic(
        "27a–b",
        "Use in practice",
        "what to do with poor or absent inputs",
        "what users must do and know",
        unless=run.not_developed,
    )
    yield _topic("27c", "Next steps", "the research still needed for wider use")
