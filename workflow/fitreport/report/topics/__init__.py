"""The report's sections. A profile, or the config, says which of them are shown and in what order."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from types import ModuleType

from fitreport.report import length, links
from fitreport.report.blocks import Block, Detail, Heading, Paragraph, Section, with_content
from fitreport.report.topics import provenance
from fitreport.report.topics.summary import scorecard
from fitreport.report.topics.tripod import section as tripod
from fitreport.report.view import View
from fitreport.stored.manifest import Manifest

MOST_PAGES, MOST_PAGES_FOR_SEVERAL = 7.8, 10
REST_ON_OUTCOMES = (
    "discrimination", "calibration", "lack_of_fit", "grades", "costs", "decisions", "validation", "pooled",
    "subgroups", "fairness",
)  # fmt: skip


def module(view: View, key: str) -> ModuleType:
    """The module that builds a section: its topic, or that folder's `section`."""
    topic = import_module(f"{__name__}.{view.topic(key)}")
    return import_module(".section", topic.__name__) if hasattr(topic, "__path__") else topic


def from_findings(view: View) -> dict[str, Section]:
    """Builds the sections that need only the findings."""
    keys = dict.fromkeys(("summary", *view.section_keys))
    built = {key: module(view, key).build(view) for key in keys if key not in ("provenance", "tripod")}
    titled: dict[str, Section] = {
        key: replace(each, title=view.profile.titles.get(key, each.title), blocks=_with_caveat(view, key, each))
        for key, each in built.items()
    }
    return _with_details_placed(titled)


def _with_caveat(view: View, key: str, section: Section) -> tuple[Block, ...]:
    data = view.verdicts.data
    if not (data.unseen_share and key in REST_ON_OUTCOMES and section.blocks):
        return section.blocks
    text = f"What follows is true of the rows judged alone, and may not be of the model: {data.cause}."
    return (Paragraph(text, "Read with care.", "alarm"), *section.blocks)


def build(view: View, manifest: Manifest) -> list[Section]:
    """Builds the report's sections, less any with nothing to say. The summary always stays, for its warnings."""
    keys = list(dict.fromkeys(("summary", *view.section_keys)))
    built = from_findings(view) | {"provenance": provenance.build(manifest)}
    if view.config.report.sections is None:
        built |= _moved_to_appendix(view, built)

    def shown() -> list[Section]:
        return sorted(
            (built[key] for key in keys if key in built and built[key].blocks), key=lambda each: each.appendix
        )

    if "tripod" in keys:
        built["tripod"] = tripod.build(view, shown())
    return links.resolved(shown())


def _with_details_placed(built: dict[str, Section]) -> dict[str, Section]:
    placed, moved = {}, list[Block]()
    for key, section in built.items():
        details = [each.block for each in section.blocks if isinstance(each, Detail) and each.block]
        if "reference" in built:
            moved += [Heading(section.title), *details] if details else []
            blocks: Iterable[Block | None] = (each for each in section.blocks if not isinstance(each, Detail))
        else:
            blocks = (each.block if isinstance(each, Detail) else each for each in section.blocks)
        placed[key] = replace(section, blocks=with_content(blocks))
    if moved:
        own = placed["reference"].blocks
        moved += [] if isinstance(own[0], Heading) else [Heading("Every measure")]
        placed["reference"] = replace(placed["reference"], blocks=(*moved, *own))
    return placed


def _moved_to_appendix(view: View, built: dict[str, Section]) -> dict[str, Section]:
    """Returns the sections to move so that the main text is short enough. One with a fault moves last."""
    sizes = {key: length.pages(each) for key, each in built.items() if each.blocks and not each.appendix}
    faulted = {row.section for row in scorecard.rows(view) if row.mark == "fail"}
    faulted |= {"history"} if any(check.began for check in view.checks) else set()
    moved, spare = [], (MOST_PAGES if view.single else MOST_PAGES_FOR_SEVERAL) - sizes.pop("summary")
    wanted = dict.fromkeys((*view.profile.first_kept, *sizes))
    for key in sorted((key for key in wanted if key in sizes), key=lambda key: key not in faulted):
        if sizes[key] <= spare:
            spare -= sizes[key]
        else:
            moved.append(key)
    return {key: replace(built[key], appendix=True) for key in moved}
