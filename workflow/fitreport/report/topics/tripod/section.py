"""Which topics of TRIPOD+AI this report answers, where, and what the author must still supply."""

from collections import Counter
from collections.abc import Collection, Sequence

from fitreport import words
from fitreport.report import tables
from fitreport.report.blocks import Column, Paragraph, Section
from fitreport.report.topics.pooled import answer as pooled_answer
from fitreport.report.topics.tripod.topics import Topic, topics
from fitreport.report.view import View

ANSWERED, IN_PART, AUTHOR, NOT_APPLICABLE = "answered", "in part", "author must supply", "not applicable"
SHARES = {"Item": 9, "Topic": 20, "Status": 12, "Where": 14, "What the author must still add": 45}


def build(view: View, others: list[Section], cut: Collection[str]) -> Section:
    """`cut` names the sections of which only the finding is printed."""
    places = _places(others, cut)
    table = tables.TableBuilder(view, *(Column(title, "text", share=share) for title, share in SHARES.items()))
    statuses = Counter[str]()
    for topic in topics(view):
        status, where, to_add = _answer(topic, places)
        statuses[status] += 1
        table.add(topic.items, topic.title, status, where, to_add)
    introduction = Paragraph(
        "TRIPOD+AI (Collins et al., BMJ 2024;385:e078378) lists 27 items that a paper on a clinical prediction model "
        "should report. This table is an aid to writing one, and not the official checklist: it shortens, rewords and "
        "groups the items, so complete the original for a journal. A status says what this report holds, not whether "
        f"the study is sound, and cannot allow for anything done before the data file was made. "
        f"{_kind_of_study(view)}"
    )
    caption = (
        f"The checklist's topics in this run: {statuses[ANSWERED]} answered, {statuses[IN_PART]} answered in part, "
        f"{statuses[AUTHOR]} for the author to supply and {statuses[NOT_APPLICABLE]} not applicable. § marks a "
        "numbered section, and a name is that of an appendix."
    )
    return Section("tripod", "TRIPOD+AI", (introduction, table.build(caption)), appendix=True)


def _places(others: Sequence[Section], cut: Collection[str]) -> dict[str, str]:
    """Says where each section is: by number, or for an appendix by title, as its letter is not yet known."""
    main = [section for section in others if not section.appendix]
    numbered = {section.key: f"§{number}" for number, section in enumerate(main, 1)}
    places = numbered | {section.key: section.title for section in others if section.appendix}
    unprinted = {*cut, *(section.key for section in others if not section.blocks)}
    return {key: f"{place} (HTML)" if key in unprinted else place for key, place in places.items()}


def _answer(topic: Topic, places: dict[str, str]) -> tuple[str, str, str]:
    """Returns a topic's status, its places and what the author must add, which includes any section left out."""
    if not topic.needs:
        return NOT_APPLICABLE, "", topic.remark
    holders = {key for need in topic.needs for key in need.sections}
    where = ", ".join(place for key, place in places.items() if key in holders)
    unmet = [need.what for need in topic.needs if places.keys().isdisjoint(need.sections)]
    if not unmet:
        return ANSWERED, where, topic.remark or "Nothing."
    return IN_PART if where else AUTHOR, where, words.sentence(words.capital("; ".join(unmet)))


def _kind_of_study(view: View) -> str:
    fitted = {model.is_fitted for model in view.models}
    if fitted == {False}:
        return "This run is read as an evaluation alone, since nothing was fitted."
    if False in fitted:
        return "This run is read as both development and evaluation, since it fits some models and is given others."
    if view.has_holdout:
        return "This run is read as development, with an evaluation on the held-out rows."
    if pooled_answer.is_internal_external(view):
        return "This run is read as development, with internal-external validation across its centres."
    return "This run is read as development alone, since no rows were held out."
