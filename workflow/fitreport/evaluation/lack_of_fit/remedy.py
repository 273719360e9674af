"""The formula that a series of remedies gives."""

from collections.abc import Sequence

from fitreport.evaluation.lack_of_fit.candidates import Candidate

Term = tuple[str, ...]


def mended_terms(terms: Sequence[Term], steps: Sequence[Candidate]) -> list[str]:
    """A spline takes the place of its straight line, also beside a category, whose product would else be aliased."""
    mended = list(dict.fromkeys([*terms, *(term for step in steps for term in step.adds)]))
    bends = {step.replaces: step.adds[0][0] for step in steps if step.replaces}
    numbers = {each.factor for step in steps for each in step.along if not each.levels}
    in_place = [
        term if len(term) > 1 and numbers.issuperset(term) else tuple(bends.get(factor, factor) for factor in term)
        for term in mended
    ]
    return [":".join(term) for term in dict.fromkeys(in_place)]
