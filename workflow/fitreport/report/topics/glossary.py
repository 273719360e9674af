"""Each measure in the report: its other names, formula, meaning and caveat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isnan

from fitreport.report.blocks import Block, Figure, Notice, Paragraph, Section, Table, between_keys
from fitreport.report.view import View
from fitreport.report.wording import BASIS_MEANINGS, BASIS_NAMES
from fitreport.stats.measures import MEASURES, SECOND_NAMES, Measure
from fitreport.words import capital

NOTATION = (
    "TP, FP, FN and TN count the true positives, false positives, false negatives and true negatives, and n is their "
    "sum. p is a predicted probability, t the threshold, π the prevalence in use and k the number of coefficients. "
    "Φ is the standard normal distribution function and z its inverse."
)
TERMS = {
    **{capital(BASIS_NAMES[basis]): f"{capital(meaning)}." for basis, meaning in BASIS_MEANINGS.items()},
    "Calibration": "Whether, of the cases given 30%, about 30% are events.",
    "Envelope": "The middle range of a curve over the resamples, at each threshold by itself. A simultaneous band is "
    "wider, so as to hold whole curves.",
    "Holm": "A way to raise p-values so that the chance of any false finding among several tests stays at the level.",
    "Jeffreys": "An interval or test for a rate of D in N, from the Beta(D + ½, N − D + ½) distribution.",
    "No model": "What flagging as many cases at random would give or, for accuracy, F-scores, costs and net benefit, "
    "the better of flagging all and flagging none.",
    "Optimism": "How much better a fit looks on its own resample than on the original rows, on average.",
    "PD": "Probability of default.",
}


def build(view: View) -> Section:
    rows = (*view.findings.estimates, *(row for each in view.findings.expected for row in each.estimates))
    # A measure that needs what this run lacks, such as probabilities, is not in the report.
    used = {row.measure for row in rows if not isnan(row.estimate) or MEASURES[row.measure].needs is None}
    used |= {"psi"} if view.baseline else set()
    used |= {row.measure for model in view.models if (row := model.verdicts.value.figure)}
    used |= {row.measure for model in view.models if (found := model.verdicts.value.in_range) and (row := found.figure)}
    used |= {row.measure for model in view.models if (row := model.verdicts.calibration.figure)}
    return listing(view, NOTATION, [MEASURES[name] for name in used - SECOND_NAMES.keys()], TERMS)


def listing(view: View, notation: str, measures: list[Measure], terms: dict[str, str]) -> Section:
    entries = [_entry(view, measure) for measure in measures]
    entries += [
        Paragraph(f"– {text}", term, "entry", f"term-{term.lower().replace(' ', '-')}") for term, text in terms.items()
    ]
    entries.sort(key=lambda entry: entry.lead.casefold())
    return Section("glossary", "Glossary", (Paragraph(notation), *entries), appendix=True)


def for_print(glossary: Section, sections: Sequence[Section]) -> Section:
    """Folds the entries that the printed main text does not name."""
    blocks = (block for each in sections if not each.appendix for block in each.blocks)
    printed = "\n".join(text for block in blocks for text in _texts(block)).casefold()

    def is_named(block: Block) -> bool:
        if not (isinstance(block, Paragraph) and block.anchor):
            return True
        name = block.lead.partition(" (")[0].casefold()
        return name in printed and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", printed))

    kept = tuple(filter(is_named, glossary.blocks))
    return replace(glossary, blocks=kept, details=tuple(each for each in glossary.blocks if each not in kept))


def _texts(block: Block) -> Iterator[str]:
    match block:
        case Paragraph() | Notice():
            yield from between_keys(block.text)[::2]
        case Figure():
            yield block.caption
        case Table():
            yield from (block.caption, *(column.title for column in block.columns))
            yield from (text for row in block.rows for cell in row for text in (cell.text, cell.under))


def _entry(view: View, measure: Measure) -> Paragraph:
    label = view.profile.labels.get(measure.name, measure.label)
    others = [name for name in (measure.label, *measure.synonyms) if name.casefold() not in label.casefold()]
    synonyms = f"({', '.join(others)}) " if others else ""
    return Paragraph(
        f"{synonyms}= {measure.formula}. {measure.meaning} {measure.caveat}", label, "entry", f"term-{measure.name}"
    )
