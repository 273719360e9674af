"""Whether the data can tell two models apart, in words."""

from fitreport.evaluation.comparison import Comparison
from fitreport.numbers import p_statement, significant
from fitreport.report.formatter import bracketed
from fitreport.report.topics.calibration import answer as calibration_answer
from fitreport.report.view import ModelView, View
from fitreport.report.wording import BASIS_NAMES, BASIS_PHRASES
from fitreport.stats.measures import MEASURES
from fitreport.words import few, joined, quoted

ALL_PAIRS = 3


def verb(pair: Comparison) -> str:
    """What the winner is better at."""
    return {"deviance": "fits", "auc": "ranks cases"}.get(pair.deciding.measure, "classifies cases")


def reservation(winner: ModelView) -> str:
    """A model can be the better of two and still have probabilities that are wrong."""
    verdict = winner.verdicts.calibration
    of = f" of {quoted(verdict.failed_classes[0])}" if verdict.failed_classes else ""
    return f"But its probabilities{of} {calibration_answer.finding(winner)}." if verdict.is_faulty else ""


def other(pair: Comparison, name: str) -> str:
    return pair.against if pair.model == name else pair.model


def shown(view: View) -> list[Comparison]:
    """Pairs grow with the square of the models, so beyond a few, only those of the leading model are shown."""
    pairs = view.findings.comparisons
    return list(pairs) if len(pairs) <= ALL_PAIRS else of_front_runner(view)


def of_front_runner(view: View) -> list[Comparison]:
    return [pair for pair in view.findings.comparisons if view.lead.name in (pair.model, pair.against)]


def sentence(view: View, pair: Comparison) -> str:
    test, best = pair.deciding, pair.winner
    both = f"{quoted(pair.model)} and {quoted(pair.against)}"
    if pair.is_tie:
        return f"{both} rank the cases alike."
    if not pair.is_tested:
        return bracketed(f"Whether {both} differ could not be tested", test.note) + "."
    p = f"{'adjusted ' if view.findings.comparisons[1:] else ''}{p_statement(test.adjusted_p)}"
    if test.measure == "deviance":
        larger, smaller = quoted(pair.larger), quoted(other(pair, pair.larger))
        if best:
            return f"{larger} fits better than {smaller}: its extra terms add information ({test.method}, {p})."
        if pair.may_be_overfitted:
            doubt = "the rows are few for so many terms, and nothing corrects for that"
            if not pair.basis.is_learnt_from:
                doubt = f"{BASIS_PHRASES[pair.basis]} they do not improve both the AUC and the log loss"
            return (
                f"The extra terms of {larger} improve the fit to these rows ({test.method}, {p}), but {doubt}. "
                f"So it may be overfitted, and is not shown to be better than {smaller}."
            )
        gain = f"the extra terms of {larger} show no clear gain"
        return f"The data cannot tell {both} apart: {gain} ({test.method}, {p})."
    sign = -1 if best == pair.against else 1
    gap, interval = view.numbers.difference(test.measure, sign * test.difference, sign * test.lower, sign * test.upper)
    what = "AUC" if test.measure == "auc" else MEASURES[test.measure].label.lower()
    figures = (
        f"{BASIS_NAMES[test.basis]} {what} difference {gap}{f', {view.level} interval {interval}' if interval else ''}"
    )
    if best:
        return f"{quoted(best)} {verb(pair)} better than {quoted(other(pair, best))} ({figures}; {p})."
    if pair.may_be_overfitted:
        return (
            f"{both} differ in how well they rank these rows ({figures}; {p}), but fitting flatters the one that is "
            "ahead. Use resamples or a holdout to tell which is better."
        )
    how = " in how well they rank cases" if test.measure == "auc" else ""
    return f"The data cannot tell {both} apart{how} ({figures}; {p})."


def where(view: View, pair: Comparison) -> str:
    found = pair.where
    assert found is not None
    both = f"{quoted(found.flexible)} against {quoted(other(pair, found.flexible))}"
    if not found.stands_out:
        return f"For {both}, no region of one or two columns stands out from the rest."

    def gain(amount: float) -> str:
        return f"{'lower' if amount > 0 else 'higher'} by {significant(abs(amount), 2)}"

    return (
        f"For {both}, the log loss is {gain(found.gain_inside)} where {found.rule} "
        f"({view.numbers.percent(found.share)} of {view.terms.case}s), and {gain(found.gain_outside)} elsewhere "
        f"({p_statement(found.p_value)}). That region was found on half of the rows, and measured on the others."
    )


def overview(view: View) -> str:
    pairs = shown(view)
    if len(view.findings.comparisons) <= 1:
        winners = (model for model in view.models for pair in pairs if model.name == pair.winner)
        return joined(*(sentence(view, pair) for pair in pairs), *(reservation(model) for model in winners))
    front = view.lead.name
    rivals: dict[str, list[str]] = {}
    for pair in of_front_runner(view):
        if pair.is_tie:
            finding = "It ties with"
        elif not pair.is_tested:
            finding = "It could not be tested against"
        elif pair.winner:
            finding = f"It {verb(pair)} {'better' if pair.winner == front else 'worse'} than"
        elif pair.may_be_overfitted:
            finding = "Overfitting may be all that sets it apart from"
        else:
            finding = "The data cannot tell it from"
        rivals.setdefault(finding, []).append(quoted(other(pair, front)))
    aside = "" if view.lead is view.by_auc[0] else ", other than one that has since been recalibrated"
    return joined(
        f"No model has a higher AUC than {quoted(front)}{aside}." if view.has_events else f"{quoted(front)} leads.",
        *(f"{finding} {few(names)}." for finding, names in rivals.items()),
        reservation(view.lead),
        "The tests allow for the number of pairs, by Holm's method.",
    )
