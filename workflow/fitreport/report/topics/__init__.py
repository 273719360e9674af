"""The report's sections. A profile, or the config, says which of them are shown and in what order."""

from dataclasses import replace
from importlib import import_module

from fitreport.report.blocks import Section
from fitreport.report.topics import provenance
from fitreport.report.topics.tripod import section as tripod
from fitreport.report.view import View
from fitreport.stored.manifest import Manifest


def from_findings(view: View) -> dict[str, Section]:
    """By key, those that need nothing more. Each is built by the module of its name, or by that folder's `section`."""
    topics = {key: import_module(f"{__name__}.{key}") for key in ("summary", *view.section_keys)}
    return {
        key: (import_module(".section", topic.__name__) if hasattr(topic, "__path__") else topic).build(view)
        for key, topic in topics.items()
        if key not in ("provenance", "tripod")
    }


def build(view: View, manifest: Manifest) -> list[Section]:
    """A section with nothing to say is left out. The summary never is, because it carries the warnings."""
    keys = list(dict.fromkeys(("summary", *view.section_keys)))
    built = from_findings(view) | {"provenance": provenance.build(manifest)}

    def shown() -> list[Section]:
        found = [built[key] for key in keys if key in built and built[key].blocks]
        titled = [replace(each, title=view.profile.titles.get(each.key, each.title)) for each in found]
        return sorted(titled, key=lambda section: section.appendix)

    if "tripod" in keys:
        built["tripod"] = tripod.build(view, shown())
    return shown()
