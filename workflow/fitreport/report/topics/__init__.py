"""The report's sections. A profile, or the config, says which of them are shown and in what order."""

from collections.abc import Callable
from dataclasses import replace

from fitreport.report.blocks import Section
from fitreport.report.topics import glossary, methods, provenance, reference, signoff, tripod, working
from fitreport.report.topics.baseline import section as baseline_section
from fitreport.report.topics.calibration import section as calibration_section
from fitreport.report.topics.checks import section as checks_section
from fitreport.report.topics.classification import section as classification_section
from fitreport.report.topics.comparison import section as comparison_section
from fitreport.report.topics.costs import section as costs_section
from fitreport.report.topics.data import section as data_section
from fitreport.report.topics.decisions import section as decisions_section
from fitreport.report.topics.discrimination import section as discrimination_section
from fitreport.report.topics.grades import section as grades_section
from fitreport.report.topics.history import section as history_section
from fitreport.report.topics.model import section as model_section
from fitreport.report.topics.subgroups import section as subgroups_section
from fitreport.report.topics.summary import section as summary_section
from fitreport.report.topics.threshold import section as threshold_section
from fitreport.report.topics.validation import section as validation_section
from fitreport.report.view import View
from fitreport.stored.manifest import Manifest

# These need the findings alone.
BUILDERS: dict[str, Callable[[View], Section]] = {
    "summary": summary_section.build,
    "checks": checks_section.build,
    "data": data_section.build,
    "model": model_section.build,
    "classification": classification_section.build,
    "working": working.build,
    "threshold": threshold_section.build,
    "discrimination": discrimination_section.build,
    "calibration": calibration_section.build,
    "grades": grades_section.build,
    "costs": costs_section.build,
    "decisions": decisions_section.build,
    "validation": validation_section.build,
    "comparison": comparison_section.build,
    "subgroups": subgroups_section.build,
    "baseline": baseline_section.build,
    "history": history_section.build,
    "reference": reference.build,
    "methods": methods.build,
    "glossary": glossary.build,
    "signoff": signoff.build,
}


def build(view: View, manifest: Manifest) -> list[Section]:
    """A section with nothing to say is left out. The summary never is, because it carries the warnings."""
    keys = list(dict.fromkeys(("summary", *view.section_keys)))
    built = {key: BUILDERS[key](view) for key in keys if key in BUILDERS} | {"provenance": provenance.build(manifest)}

    def shown() -> list[Section]:
        found = [built[key] for key in keys if key in built and built[key].blocks]
        titled = [replace(each, title=view.profile.titles.get(each.key, each.title)) for each in found]
        return sorted(titled, key=lambda section: section.appendix)

    if "tripod" in keys:
        built["tripod"] = tripod.build(view, shown())
    return shown()
