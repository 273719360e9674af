"""The methods as they were run, in prose fit to paste into a paper."""

from collections.abc import Iterator

from fitreport import words
from fitreport.bases import Basis
from fitreport.report import wording
from fitreport.report.blocks import Block, Paragraph, section
from fitreport.report.topics import methods as shared
from fitreport.report.topics.classes.summary import decision
from fitreport.report.views import ClassView


@section("methods", "Methods", appendix=True)
def build(view: ClassView) -> Iterator[Block | None]:
    curves = view.lead.findings.calibration
    yield shared.on_data(view, "", view.outcome.definition("", ""))
    models = (f"{words.capital(wording.subject(model))} {model.description.method}" for model in view.models)
    yield Paragraph.of(*models, lead="Models.")
    yield Paragraph.of(
        decision(view),
        "A tie went to the earlier class. The AUC of all classes is Hand and Till's mean over pairs."
        if view.probabilities
        else "",
        "A figure of one class is that of the class against the rest. A verdict on ranking, calibration, new rows or "
        "groups passed only where it did for every class. An undefined measure is reported as such, never as zero.",
        "For ranking, the cuts between grades stood in for the classes." if view.outcome.ordered else "",
        lead="Measures.",
    )
    yield shared.resampling(view, ["Formulas were refitted in each."] if Basis.OUT_OF_BAG in view.bases else [])
    if view.folds:
        yield Paragraph(
            f"We used {view.folds.description}. All that a model learns was learnt again without each fold, and the "
            "predictions of the rows left out were pooled.",
            "Cross-validation.",
        )
    if curves.by_class:
        yield Paragraph.of(
            "Each class's curve is a spline in the log-odds of its probability, with a pointwise Wald band.",
            "Each row had its mean probabilities over the refits that left it out."
            if curves.basis.is_bootstrapped
            else "",
            "A class passed where the interval of the mean gap between its curve and the diagonal lay under the "
            f"margin. It failed where it did not, and a fault showed at {view.significance} divided by the number of "
            "classes.",
            lead="Calibration.",
        )
    if any(model.findings.lack_of_fit for model in view.models):
        yield Paragraph(
            "Rao's score test tried additions to the model in turn, each for all classes at once, and the p-values "
            "were adjusted for the whole search. A model other than a regression fitted here was first given new "
            "intercepts and slopes. fit_tests.csv lists the tests.",
            "Lack of fit.",
        )
    yield Paragraph(shared.comparison(view), "Comparison.") if view.findings.comparisons else None
    yield from shared.closing(view)
