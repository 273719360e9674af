"""How good a model is, in each profile's measures. A sentence claims no more than the figure that it quotes."""

from math import isfinite, isnan

from fitreport.analysis.records.estimates import Estimate
from fitreport.report import tables, wording
from fitreport.report.answers import flagging
from fitreport.report.answers.verdicts import evidence, standing
from fitreport.report.numbers import significant
from fitreport.report.view import CHOSEN, ModelView, View
from fitreport.report.wording import BASIS_NAMES, BASIS_PHRASES, capital, joined, listed, one, subject


def ranking(view: View, model: ModelView) -> str:
    auc, numbers, terms = model.leading("auc"), view.numbers, view.terms
    if isnan(auc.estimate):
        return f"The AUC is undefined: {wording.sentence(auc.note)}"
    interval = numbers.interval(auc)
    sure = f", {view.level} interval {interval}" if interval else ", with no interval"
    return joined(
        f"Given one {terms.event} and one {terms.non_event} at random, {subject(model)} picks out the {terms.event} "
        f"{numbers.percent(auc.estimate)} of the time, where guessing gets 50% "
        f"({BASIS_NAMES[auc.basis]} AUC {numbers.estimate(auc)}{sure}).",
        _caveats(view, model),
    )


def power(view: View, model: ModelView) -> str:
    gini, ks = model.leading("gini"), model.leading("ks")
    if isnan(gini.estimate):
        return ranking(view, model)
    return joined(
        f"{capital(BASIS_PHRASES[gini.basis])}, the Gini is {view.numbers.with_interval(gini)}, where guessing gets 0 "
        f"and a perfect ranking 1. The KS statistic, the widest gap between the scores of {view.terms.event}s and of "
        f"{view.terms.non_event}s, is {view.numbers.with_interval(ks)}.",
        "It ignores the direction of that gap." if gini.estimate < 0 else "",
        _caveats(view, model),
    )


def finding(view: View, model: ModelView) -> str:
    row, numbers, terms = model.leading("average_precision"), view.numbers, view.terms
    if isnan(row.estimate):
        return ranking(view, model)
    return joined(
        f"Averaged over every level of recall, {numbers.with_interval(row, True)} of its {terms.flag}s are right "
        f"({BASIS_NAMES[row.basis]} average precision), against about "
        f"{numbers.percent(model.observed('prevalence').estimate)} for {terms.flag}s raised at random.",
        _caveats(view, model),
    )


def _caveats(view: View, model: ModelView) -> str:
    if not model.is_fitted:
        return ""
    if model.summary.against_chance is None:
        return "The model has no predictors."
    outcome = standing(view, model)
    if outcome == "better" and not model.summary.against_chance.p_value < view.alpha:
        return (
            f"The verdict above rests on the held-out rows; the fit alone gave no evidence ({evidence(view, model)})."
        )
    return joined(
        "That is measured on the rows that were fitted, so expect less on new ones."
        if model.leading("auc").basis == "apparent"
        else "",
        f"The apparent AUC of {view.numbers.estimate(model.observed('auc'))} proves nothing: fitting raises it even "
        "for noise."
        if outcome == "unproven" and model.basis == "apparent"
        else "",
        f"The verdict above rests on a test of the fit ({evidence(view, model)})"
        f"{' and on the held-out AUC' if outcome == 'unconfirmed' else ''}.",
    )


def ranking_of_several(view: View) -> str:
    """In the first of the profile's measures that needs no threshold."""
    event, non_event = view.terms.event, view.terms.non_event
    chance = view.numbers.share(view.models[0].observed("prevalence").estimate)
    meanings = {
        "auc": f"The AUC is how often a model picks out the {event}, given one {event} and one {non_event} at random; "
        "guessing gets 0.5.",
        "gini": f"The Gini says how well a model ranks {event}s above {non_event}s: 0 for guessing, 1 at best.",
        "average_precision": f"Average precision is the share of {event}s among the {view.terms.case}s ranked down to "
        f"the average {event}; guessing gets about {chance}.",
    }
    measure = next(name for name in view.profile.compared if name in meanings)
    rows = sorted(
        ((row, model) for model in view.models if isfinite((row := model.leading(measure)).estimate)),
        key=lambda pair: pair[0].estimate,
    )
    if len(rows) < 2:
        return ""
    (low, worst), (high, best) = rows[0], rows[-1]
    lowest, highest = view.numbers.estimate(low), view.numbers.estimate(high)
    extent = f"runs from {lowest} for {subject(worst)} to {highest} for {subject(best)}"
    return f"{meanings[measure]} Here it {f'is {lowest} for each' if lowest == highest else extent}."


def agreement(view: View, model: ModelView) -> str:
    numbers, accuracy = view.numbers, model.leading("accuracy", CHOSEN)
    if model.chosen.flags != "some" and not view.has_holdout:
        accuracy = model.observed("accuracy", CHOSEN)
    names = {"kappa": "kappa", "mcc": "the Matthews correlation", "f1": "F1"}
    rows = [row for name in names if isfinite((row := model.leading(name, CHOSEN)).estimate)]
    figures = [f"{names[row.measure]} is {numbers.with_interval(row)}" for row in rows]
    return joined(
        f"{capital(BASIS_PHRASES[accuracy.basis])}, {numbers.with_interval(accuracy, True)} of the calls are right, "
        f"against {_null_accuracy(view, model)}.",
        f"{capital(listed(figures))}; chance gives 0 on the first two, and 1 is perfect on all three."
        if len(figures) == len(names)
        else "",
    )


def _null_accuracy(view: View, model: ModelView) -> str:
    return f"{view.numbers.percent(model.observed('null_accuracy').estimate)} for always calling the commoner class"


def calls(view: View, model: ModelView) -> str:
    """The rule in use, and what it does."""
    numbers, terms, rule = view.numbers, view.terms, flagging.rule_in_use(view, model)
    hit, alarm, precision, accuracy = (
        model.leading(measure, CHOSEN) for measure in ("sensitivity", "fpr", "precision", "accuracy")
    )
    if model.chosen.flags != "some" or not all(isfinite(row.estimate) for row in (hit, alarm, accuracy)):
        return rule
    # With a stated prevalence, the sample's precision and accuracy are not those of the rule in use.
    has_precision = isfinite(precision.estimate) and not view.stated_prevalence
    right = f"; {numbers.with_interval(precision, True)} of its {terms.flag}s are right"
    states_accuracy = "accuracy" in view.profile.headline and "agreement" not in view.profile.questions
    return joined(
        rule,
        f"{capital(BASIS_PHRASES[hit.basis])}, this catches {numbers.with_interval(hit, True)} of {terms.event}s and "
        f"wrongly flags {numbers.with_interval(alarm, True)} of {terms.non_event}s"
        f"{right if has_precision else ''}.",
        f"Accuracy is {numbers.with_interval(accuracy, True)}, against {_null_accuracy(view, model)}."
        if states_accuracy and not view.stated_prevalence
        else "",
        _in_deployment(view, model),
    )


def _in_deployment(view: View, model: ModelView) -> str:
    numbers, terms, precision = view.numbers, view.terms, model.leading("deployed_precision", CHOSEN)
    if not (view.stated_prevalence and isfinite(precision.estimate)):
        return ""
    return (
        f"In use, where {numbers.percent(view.stated_prevalence)} of {terms.case}s are {terms.event}s, it would raise "
        f"{_volume(view, model, 'deployed_flag_rate')}, and {numbers.with_interval(precision, True)} of them would be "
        "right."
    )


def _volume(view: View, model: ModelView, measure: str) -> str:
    volume, interval = view.numbers.per_thousand(model.observed(measure, CHOSEN))
    return f"{volume}{f' ({interval})' if interval else ''} {view.terms.flag}s for every 1,000 {view.terms.case}s"


def alerts(view: View, model: ModelView) -> str:
    """As `calls`, with the work that they make."""
    numbers, terms, lift = view.numbers, view.terms, model.leading("lift", CHOSEN)
    if model.chosen.flags != "some" or not isfinite(lift.estimate) or view.stated_prevalence:
        return calls(view, model)
    return joined(
        calls(view, model),
        f"It raises {_volume(view, model, 'flag_rate')}. "
        f"{capital(one(terms.flag))} is {numbers.with_interval(lift)} times as likely to be {one(terms.event)} as "
        f"{one(terms.case)} picked at random (the lift).",
    )


def _net_benefit(view: View, model: ModelView) -> tuple[Estimate, float]:
    """At the prevalence in use, with that of the better policy with no model."""
    measure = "deployed_net_benefit" if view.stated_prevalence else "net_benefit"
    return model.leading(measure, CHOSEN), model.observed(measure, CHOSEN).no_model


def benefit(view: View, model: ModelView) -> str:
    row, plain = _net_benefit(view, model)
    if not (isfinite(row.estimate) and isfinite(plain)):
        return ""
    if (extent := flagging.extent_of(view, model.chosen)) and not view.has_holdout:
        return f"At the threshold in use it flags {extent}, and so adds nothing to a policy that needs no model."
    numbers, terms, gain = view.numbers, view.terms, row.estimate - plain
    rate = (
        f" and the event rate in use, {numbers.percent(view.stated_prevalence)},"
        if view.stated_prevalence
        else " in use"
    )
    return joined(
        f"At the threshold{rate} the net benefit is {numbers.with_interval(row)} {BASIS_PHRASES[row.basis]}, "
        f"against {tables.no_model(view, model, row)} for the better of flagging all and flagging none.",
        f"The {'gain' if gain > 0 else 'loss'} is that of finding {significant(1000 * abs(gain), 2)} "
        f"{'more' if gain > 0 else 'fewer'} {terms.event}s in every 1,000 {terms.case}s, with as many "
        f"{terms.false_alarm}s."
        if abs(gain) > 1e-9
        else "",
    )


def helps(view: View, model: ModelView) -> str:
    """`benefit`, with its answer first. A plain yes or no needs the interval to clear that of the better policy."""
    if not (text := benefit(view, model)):
        return ""
    (row, plain), risk = _net_benefit(view, model), model.chosen.threshold
    here, stated = model.observed("prevalence"), view.stated_prevalence
    low, high = (max(((stated or share) - risk) / (1 - risk), 0) for share in (here.lower, here.upper))
    if row.lower > high:
        return f"Yes. {text}"
    if row.upper < low or (model.chosen.flags != "some" and not view.has_holdout):
        return f"No. {text}"
    return f"{'It may, but that is not sure' if row.estimate > plain else 'It does not appear to'}. {text}"
