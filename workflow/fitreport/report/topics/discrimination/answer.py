"""Whether a model beats chance, and how well it ranks, in each profile's measures."""

from math import isfinite, isnan

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.discrimination import has_few_clusters, ranks_backwards
from fitreport.evaluation.questions.ranking import Standing
from fitreport.numbers import p_statement
from fitreport.report import tables
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_NAMES, BASIS_PHRASES, grouped, subject
from fitreport.words import capital, few, joined


def verdict(view: View) -> str:
    """Whether the models beat chance, in as few words as will do."""
    groups = grouped((model.verdicts.ranking.standing, model) for model in view.models)
    sentences = []
    for outcome, models in groups.items():
        many = len(models) > 1
        names = [subject(model) for model in models]
        everyone = many and len(groups) == 1
        who = ("both models" if len(models) == 2 else f"all {len(models)} models") if everyone else few(names)
        anyone = "any of the models" if everyone else few(names, "or")
        sentences.append(
            {
                "better": f"{capital(who)} {'predict' if many else 'predicts'} better than chance.",
                "unconfirmed": f"{capital(who)} {'beat' if many else 'beats'} chance on the training rows, but the "
                "held-out rows do not confirm it.",
                "worse": f"{capital(who)} {'rank' if many else 'ranks'} {view.terms.case}s worse than chance, "
                "and may be reversed.",
                "perfect": f"{capital(who)} {'rank' if many else 'ranks'} these rows perfectly.",
                "constant": f"{capital(who)} {'are' if many else 'is'} the same for every {view.terms.case}, and so "
                "can tell nothing apart.",
                "unproven": f"There is no evidence that {anyone} beats chance.",
                "untested": f"Whether {anyone} beats chance could not be tested.",
            }[outcome]
        )
        if at_odds := [subject(model) for model in models if model.verdicts.ranking.interval_disagrees]:
            sentences.append(_why_they_disagree(view, outcome, "" if view.single else f" for {few(at_odds)}"))
    return joined(*sentences)


def _why_they_disagree(view: View, outcome: Standing, whose: str) -> str:
    if outcome == "better":
        return f"That rests on a test of the fit. The gain may be small: the AUC's interval{whose} reaches 0.5."
    clusters = view.findings.data.clusters
    cause = "fitting can lift it even for noise"
    if has_few_clusters(clusters):
        cause = f"a test on {clusters} clusters can show little"
    if any(model.findings.lack_of_fit and model.findings.lack_of_fit.overdispersion for model in view.models):
        cause = "the interval takes no account of counts that vary too much"
    return f"The AUC's interval{whose} lies above 0.5, but a test of the fit decides, and {cause}."


def evidence(view: View, model: ModelView) -> str:
    """What the verdict rests on, as a phrase."""
    test = model.summary.against_chance
    if not model.summary.learns_ranking:
        interval = view.numbers.interval(model.observed("auc"))
        return f"the AUC's {view.level} interval, {interval}" if interval else "the AUC has no interval"
    if test is None:
        return model.summary.why_no_test
    return f"{test.name}, {p_statement(test.p_value)}"


def ranking(view: View, model: ModelView) -> str:
    """How well one model ranks, in the profile's own measure where that is defined, and otherwise by the AUC."""
    by_profile = {"credit": ("gini", _by_gini), "fraud": ("average_precision", _by_average_precision)}
    for measure, describe in filter(None, [by_profile.get(view.config.profile), ("auc", _by_auc)]):
        if not isnan((row := model.leading(measure)).estimate):
            return joined(describe(view, model, row), model.verdicts.ranking.reason, _caveats(view, model))
    return f"The AUC is undefined: {words.sentence(row.note)}"


def _by_auc(view: View, model: ModelView, auc: Estimate) -> str:
    numbers, terms, interval = view.numbers, view.terms, view.numbers.interval(auc)
    sure = f", {view.level} interval {interval}" if interval else ", with no interval"
    return (
        f"Given one {terms.event} and one {terms.non_event} at random, {subject(model)} picks out the {terms.event} "
        f"{numbers.percent(auc.estimate)} of the time, where guessing gets 50% "
        f"({BASIS_NAMES[auc.basis]} AUC {numbers.estimate(auc)}{sure})."
    )


def _by_gini(view: View, model: ModelView, gini: Estimate) -> str:
    return joined(
        f"{capital(BASIS_PHRASES[gini.basis])}, the Gini is {view.numbers.with_interval(gini)}, where guessing gets 0 "
        f"and a perfect ranking 1. The KS statistic, the widest gap between the scores of {view.terms.event}s and of "
        f"{view.terms.non_event}s, is {view.numbers.with_interval(model.leading('ks'))}.",
        "It ignores the direction of that gap." if ranks_backwards(model) else "",
    )


def _by_average_precision(view: View, model: ModelView, row: Estimate) -> str:
    return (
        f"Averaged over every level of recall, {view.numbers.with_interval(row, True)} of its {view.terms.flag}s are "
        f"right ({BASIS_NAMES[row.basis]} average precision), against about "
        f"{view.numbers.percent(model.value('prevalence'))} for {view.terms.flag}s raised at random."
    )


def _caveats(view: View, model: ModelView) -> str:
    if not model.summary.learns_ranking:
        return ""
    if model.summary.against_chance is None:
        return f"{capital(model.summary.why_no_test)}."
    outcome = model.verdicts.ranking.standing
    if model.verdicts.ranking.rests_on_holdout:
        return f"The held-out rows show it to beat chance; the fit alone gave no evidence ({evidence(view, model)})."
    return joined(
        "That is measured on the rows that were fitted, so expect less on new ones."
        if model.leading("auc").basis.is_learnt_from
        else "",
        f"The apparent AUC of {view.numbers.estimate(model.observed('auc'))} proves nothing: fitting raises it even "
        "for noise."
        if outcome == "unproven" and model.basis.is_learnt_from
        else "",
        f"Whether it beats chance at all rests on a test of the fit ({evidence(view, model)})"
        f"{' and on the held-out AUC' if outcome == 'unconfirmed' else ''}.",
    )


def ranking_of_several(view: View) -> str:
    """The range of the models on the first of the profile's measures that needs no threshold."""
    measure = next(name for name in view.profile.compared if name in ("auc", "gini", "average_precision"))
    rows = sorted(
        ((row, model) for model in view.models if isfinite((row := model.leading(measure)).estimate)),
        key=lambda pair: pair[0].estimate,
    )
    if len(rows) < 2:
        return ""
    (low, worst), (high, best) = rows[0], rows[-1]
    lowest, highest = view.numbers.estimate(low), view.numbers.estimate(high)
    extent = f"runs from {lowest} for {subject(worst)} to {highest} for {subject(best)}"
    guessing = f"; guessing gets {chance}" if (chance := tables.no_model(view, best, high)) else ""
    return f"{tables.label(view, measure)} {f'is {lowest} for each' if lowest == highest else extent}{guessing}."
