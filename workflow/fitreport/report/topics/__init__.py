"""The report's sections. A profile, or the config, says which of them are shown and in what order."""

from dataclasses import replace
from importlib import import_module
from types import ModuleType

from fitreport.report import length, links
from fitreport.report.blocks import Block, Detail, Explorer, Notice, Paragraph, Section, with_content
from fitreport.report.topics import glossary, provenance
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
    return {key: with_details_placed(view, each) for key, each in titled.items()}


def _with_caveat(view: View, key: str, section: Section) -> tuple[Block, ...]:
    data = view.verdicts.data
    if not (data.unseen_share and key in REST_ON_OUTCOMES and section.blocks):
        return section.blocks
    text = f"What follows is true of the rows judged alone, and may not be of the model: {data.cause}."
    return (Paragraph(text, "Read with care.", "alarm"), *section.blocks)


def build(view: View, manifest: Manifest) -> list[Section]:
    """Builds the report's sections, less any with nothing to say. The summary always stays, for its warnings."""
    keys = list(dict.fromkeys(("summary", *view.section_keys)))
    built = from_findings(view) | {"provenance": with_details_placed(view, provenance.build(manifest))}
    cut = {} if view.config.report.sections else _cut_to_findings(view, built)
    built |= cut

    def shown() -> list[Section]:
        present = (built[key] for key in keys if key in built and (built[key].blocks or built[key].details))
        # Those that only the HTML has come last, so that the others have the same numbers in every format.
        placed = (each if each.blocks else replace(each, appendix=True) for each in present)
        return sorted(placed, key=lambda each: (each.appendix, not each.blocks))

    if "tripod" in keys:
        built["tripod"] = tripod.build(view, shown(), cut.keys())
    if "glossary" in built and not view.config.report.sections:
        built["glossary"] = glossary.for_print(built["glossary"], shown())
    return links.resolved(shown())


def with_details_placed(view: View, section: Section) -> Section:
    """Folds the details, unless the config or the profile asks for them, or a note would otherwise go unprinted."""
    own = tuple(each for each in section.blocks if not isinstance(each, Detail))
    is_asked_for = view.config.report.sections or section.key in view.profile.in_full
    if is_asked_for or (section.key in view.config.report.notes and not own):
        every = (each.block if isinstance(each, Detail) else each for each in section.blocks)
        return replace(section, blocks=with_content(every))
    details = with_content(each.block for each in section.blocks if isinstance(each, Detail))
    return replace(section, blocks=own, details=details)


def _cut_to_findings(view: View, built: dict[str, Section]) -> dict[str, Section]:
    """Returns the sections that keep only their findings, for the main text to be short. One with a fault goes last."""
    main = (each for each in built.values() if each.blocks and not each.appendix)
    whole = {each.key: each for each in main if each.key not in view.profile.in_full}
    spare = (MOST_PAGES if view.single else MOST_PAGES_FOR_SEVERAL) - length.pages(whole.pop("summary"))
    cut = {key: _finding_alone(each) for key, each in whole.items()}
    spare -= sum(map(length.pages, cut.values()))
    faulted = {row.section for row in scorecard.rows(view) if row.mark == "fail"}
    faulted |= {"history"} if any(check.began for check in view.checks) else set()
    wanted = [key for key in dict.fromkeys((*view.profile.first_kept, *whole)) if key in whole]
    for key in sorted(wanted, key=lambda key: key not in faulted):
        more = length.pages(whole[key]) - length.pages(cut[key])
        if more <= spare:
            spare -= more
            del cut[key]
    return cut


def _finding_alone(section: Section) -> Section:
    """Keeps the first paragraph, every warning and the explorer, which takes no paper, and folds the rest."""
    kept, folded, has_finding = list[Block](), list[Block](), False
    for block in section.blocks:
        is_warning = isinstance(block, Notice) or (isinstance(block, Paragraph) and block.style in ("alarm", "aside"))
        is_finding = isinstance(block, Paragraph) and not (is_warning or has_finding)
        has_finding |= is_finding
        (kept if is_warning or is_finding or isinstance(block, Explorer) else folded).append(block)
    return replace(section, blocks=tuple(kept), details=(*folded, *section.details)) if has_finding else section
