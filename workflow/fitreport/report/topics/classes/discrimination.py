"""How well each class is told from the rest and, of ordered grades, the worse from the better."""

from collections.abc import Iterator

from fitreport.evaluation.bases import CHOSEN
from fitreport.report.blocks import Block, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.topics.folding import folded
from fitreport.report.views import ClassView

MIDDLE_GRADES = "A right model may hardly tell a middle grade from the rest, so the verdict rests on the cuts."


@section("discrimination", "Ranking")
def build(view: ClassView) -> Iterator[Block | None]:
    cuts, are_labels, verdict = list(view.outcome.cuts), view.lead.findings.are_labels, view.verdicts.ranking
    question = "Does it tell the worse grades from the better?" if cuts else "Does it tell each class from the rest?"
    if are_labels:
        yield answer.finding(view, "ranking", question, "Labels alone have no ROC curve.")
        columns = answer.leading(view, ("balanced_accuracy",), CHOSEN)
    else:
        auc = view.numbers.with_interval(view.lead.leading("auc"))
        yield answer.finding(
            view, "ranking", question, f"Over all pairs of classes, the AUC{answer.whose(view)} is {auc}."
        )
        columns = answer.leading(view, ("auc",))
    if cuts:
        yield answer.by_class(view, "Each cut between grades, by the ranking", columns, verdict, cuts)
    if not are_labels:
        caption = (
            f"The ROC curve{answer.whose(view)} for each class against the rest. The dot marks the classes as "
            f"predicted, and the dashed line chance. {answer.scope(view)}"
        )
        yield figures.multiples(view, figures.rocs, caption, "The ROC curve")
    what = "Each class against the rest, by the ranking"
    yield folded(answer.by_class(view, what, columns, verdict, aside=MIDDLE_GRADES if cuts else ""), cuts)
