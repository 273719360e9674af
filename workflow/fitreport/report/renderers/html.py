"""The report as one HTML file, for screen and print alike."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from markupsafe import Markup

from fitreport.config.schema import Config
from fitreport.config.schema.report import PARTIAL_ROLE
from fitreport.errors import InputError
from fitreport.monitoring.monitor import Findings
from fitreport.report import graph, lettering, topics
from fitreport.report.blocks import Section
from fitreport.report.custom import css, limits, logo, notes, partials
from fitreport.report.custom.files import NO_FILES, Files, text_of
from fitreport.report.custom.sandbox import Sandbox
from fitreport.report.renderers import content_policy, labels
from fitreport.report.view import View
from fitreport.stored.manifest import Manifest


def render(
    findings: Findings, config: Config, figures: dict[str, str], manifest: Manifest, files: Files = NO_FILES
) -> str:
    view = View(findings, config)
    shown = topics.build(view, manifest)
    if manifest.workflow:
        figures = figures | {graph.KEY: graph.to_svg(manifest.workflow)}

    def image_url(key: str) -> str:
        # As an image, an SVG can run no script, and its ids cannot clash with another's.
        return "data:image/svg+xml;base64," + b64encode(figures[key].encode()).decode()

    page = fill(view, shown, manifest.date, files, image_url, count(1).__next__)
    if not config.report.partials:
        return content_policy.allowing_scripts(page, page)
    names = " or ".join(config.report.partials.values())
    own_files = {role: content for role, content in files.items() if not role.startswith(PARTIAL_ROLE)}
    own = fill(view, shown, manifest.date, own_files, image_url, count(1).__next__)
    if len(page) - len(own) > limits.MOST_ADDED_CHARACTERS:
        raise InputError(
            f"{names} adds {len(page) - len(own):,} characters to the report, and partials may add "
            f"{limits.MOST_ADDED_CHARACTERS:,}. Look for a loop that runs too often."
        )
    if element := content_policy.ungoverned_element(page):
        raise InputError(f"{names} writes a <{element}> element, which could reach the network. Remove it.")
    return content_policy.allowing_scripts(page, own)


def fill(
    view: View, shown: Sequence[Section], date: str, files: Files, image_url: Callable[[str], str],
    next_figure: Callable[[], int],
) -> str:  # fmt: skip
    """The templates, with the user's partials in place of ours. The two functions are called in the page's order."""
    shown = labels.capped(view, shown)
    given = {role: text_of(content) for role, content in files.items() if role.startswith(PARTIAL_ROLE)}
    keys = ("header", "contents", *(section.key for section in shown))
    # A partial has a name of its own, so that it can still extend or include the template that it replaces.
    chosen = {key: PARTIAL_ROLE + key if PARTIAL_ROLE + key in given else partials.built_in(key) for key in keys}
    sandbox = Sandbox(given)
    sandbox.globals.update(image_url=image_url, next_table=count(1).__next__, next_figure=next_figure)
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
    return page()


def _variables(view: View, shown: Sequence[Section], date: str, files: Files) -> Mapping[str, Any]:
    """docs/report.md promises those in partials.OF_THE_PAGE to users."""
    return {
        "title": view.config.title or lettering.shortened(view.title, 2 * labels.ROOM),
        "subtitle": view.profile.subtitle,
        "file_name": view.findings.data.file_name,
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
