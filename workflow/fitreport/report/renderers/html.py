"""The report as one HTML file, for screen and print alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from markupsafe import Markup

from fitreport import artifacts
from fitreport.config.schema import Config
from fitreport.config.schema.report import PARTIAL_ROLE
from fitreport.errors import InputError
from fitreport.monitoring.monitor import Findings
from fitreport.report import table_layout, topics
from fitreport.report.blocks import Section
from fitreport.report.custom import css, limits, logo, notes, partials
from fitreport.report.custom.files import Files, text_of
from fitreport.report.custom.sandbox import Sandbox
from fitreport.report.renderers import captions, content_policy, labels
from fitreport.report.topics import provenance
from fitreport.report.view import View
from fitreport.report.views import view_of
from fitreport.stored.manifest import Manifest


def page_and_captions(
    findings: Findings, config: Config, figures: dict[str, str], manifest: Manifest, files: Files
) -> tuple[str, str]:
    """Returns the page and captions.csv. The page adds the captions' hash to the outputs in `manifest`."""
    view = view_of(findings, config)
    shown = topics.build(view, manifest)
    names = " or ".join(config.report.partials.values())
    # A partial may drop or reorder figures, and then only a draft of the page can tell their numbers.
    numbers = _fill(view, shown, manifest.date, files, figures)[1] if names else captions.numbered(shown)
    table = captions.table(shown, figures, numbers)
    manifest = replace(manifest, outputs=manifest.outputs | {captions.FILE: artifacts.digest(table.encode())})
    record = topics.with_details_placed(view, provenance.build(manifest))
    shown = [record if each.key == "provenance" else each for each in shown]
    page = trusted = _fill(view, shown, manifest.date, files, figures)[0]
    if names:
        own_files = {role: content for role, content in files.items() if not role.startswith(PARTIAL_ROLE)}
        trusted, _ = _fill(view, shown, manifest.date, own_files, figures)
        if len(page) - len(trusted) > limits.MOST_ADDED_CHARACTERS:
            raise InputError(
                f"{names} adds {len(page) - len(trusted):,} characters to the report, and partials may add "
                f"{limits.MOST_ADDED_CHARACTERS:,}. Look for a loop that runs too often."
            )
        if element := content_policy.ungoverned_element(page):
            raise InputError(f"{names} writes a <{element}> element, which could reach the network. Remove it.")
    return content_policy.allowing_scripts(page, trusted), table


def lone_page(title: str, about: str, section: Section, figures: dict[str, str], today: date) -> str:
    """Renders one section in the report's style, with no contents and no script."""
    sandbox = _sandbox({"contents": ""}, figures, {})
    page = sandbox.get_template("report.html").render(
        dict.fromkeys(("batch_date", "logo", "css"), ""),
        title=title,
        subtitle="Monitoring summary",
        file_name=about,
        date=today.isoformat(),
        sections=[section],
        notes={section.key: ""},
        note_positions={section.key: 0},
        paper="A4",
        policy=Markup(content_policy.POLICY),
        partials={"header": "header.html", "contents": "contents", section.key: "section.html"},
    )
    return content_policy.allowing_scripts(page, page)


def _fill(
    view: View, shown: Sequence[Section], date: str, files: Files, figures: dict[str, str]
) -> tuple[str, dict[str, str]]:
    """Renders the page with any partials, and returns it with the number of the figure that shows each panel."""
    shown = labels.capped(view, shown)
    given = {role: text_of(content) for role, content in files.items() if role.startswith(PARTIAL_ROLE)}
    keys = ("header", "contents", *(section.key for section in shown))
    # A partial has a name of its own, so that it can still extend or include the template that it replaces.
    chosen = {key: PARTIAL_ROLE + key if PARTIAL_ROLE + key in given else partials.built_in(key) for key in keys}
    numbers: dict[str, str] = {}
    sandbox = _sandbox(given, figures, numbers)
    variables = _variables(view, shown, date, files)

    def page() -> str:
        try:
            return sandbox.get_template("report.html").render(variables, partials=chosen)
        except Exception as error:
            if refusal := partials.refusal(error, view.config.report.files):
                raise refusal from None
            raise

    if given:
        limits.rehearse(page, " or ".join(view.config.report.partials.values()))
    return page(), numbers


def _sandbox(given: Mapping[str, str], figures: dict[str, str], numbers: dict[str, str]) -> Sandbox:
    """Makes the templates' environment. It notes in `numbers` which figure first shows each panel."""
    counts, latest = Counter[tuple[str, str]](), ""

    def next_table(series: str = "") -> str:
        counts["table", series] += 1
        return f"{series}{counts['table', series]}"

    def next_figure(series: str = "") -> str:
        nonlocal latest
        counts["figure", series] += 1
        return (latest := f"{series}{counts['figure', series]}")

    def image_url(key: str) -> str:
        numbers.setdefault(key, latest)
        return logo.data_url(figures[key].encode())

    sandbox = Sandbox(given)
    sandbox.globals.update(
        image_url=image_url, next_table=next_table, next_figure=next_figure, table_layout=table_layout.plan
    )
    return sandbox


def _variables(view: View, shown: Sequence[Section], date: str, files: Files) -> Mapping[str, Any]:
    """Returns the templates' variables. docs/report.md promises those in partials.OF_THE_PAGE to users."""
    return {
        "title": labels.title(view),
        "subtitle": view.profile.subtitle,
        "file_name": view.source,
        "date": date,
        "batch_date": view.batch_date,
        "logo": logo.data_url(files["logo"]) if "logo" in files else "",
        "sections": shown,
        "notes": notes.by_section(view.config.report.notes, shown),
        "note_positions": {section.key: notes.position(section) for section in shown},
        "css": css.embedded(text_of(files.get("css", b""))),
        "paper": view.config.report.paper,
        "policy": Markup(content_policy.POLICY),
    }
