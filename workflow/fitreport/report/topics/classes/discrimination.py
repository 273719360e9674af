"""How well each class is told from the rest."""

from collections.abc import Iterator

from fitreport.evaluation.bases import CHOSEN
from fitreport.report.blocks import Block, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.views import ClassView


@section("discrimination", "Ranking")
def build(view: ClassView) -> Iterator[Block]:
    question = "Does it tell each class from the rest?"
    if view.lead.findings.are_labels:
        yield answer.finding(view, "ranking", question, "Labels alone have no ROC curve.")
        columns = answer.leading(view, ("balanced_accuracy",), CHOSEN)
    else:
        auc = view.numbers.with_interval(view.lead.leading("auc"))
        yield answer.finding(
            view, "ranking", question, f"Over all pairs of classes, the AUC{answer.whose(view)} is {auc}."
        )
        caption = (
            f"The ROC curve{answer.whose(view)} for each class against the rest. The dot marks the classes as "
            f"predicted, and the dashed line chance. {answer.scope(view)}"
        )
        yield figures.multiples(view, figures.rocs, caption, "The ROC curve")
        columns = answer.leading(view, ("auc",))
    yield answer.by_class(view, "Each class against the rest, by the ranking", columns, view.verdicts.ranking)
