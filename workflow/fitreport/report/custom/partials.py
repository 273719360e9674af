"""Users' partials: what can be found wrong before the analysis has run, and the message for what cannot."""

import re
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import fields

from jinja2 import TemplateNotFound, TemplateSyntaxError, nodes
from jinja2.exceptions import SecurityError

from fitreport.errors import InputError, nearest
from fitreport.report.blocks import Section
from fitreport.report.custom.limits import MEMORY, rehearse
from fitreport.report.custom.sandbox import BUILT_IN, Sandbox

Fault = tuple[int, str]

OF_THE_PAGE = ("title", "subtitle", "file_name", "date", "batch_date", "logo", "sections")
OF_A_SECTION = ("section", "note")
JINJA_NAMES = ("loop", "super", "self", "caller", "varargs", "kwargs")
# Not promised to users, but a copy of one of our templates has to work.
OUR_NAMES = ("blocks", "note_position", "image_url", "next_table", "next_figure", "table_layout")
SECTION_BLOCKS = ("before", "content", "after")
ACTIVE_ELEMENT = re.compile(r"<(script|meta|link|base|iframe|frame|object|embed)(?=[\s/>]|$)", re.I)
OUTSIDE_SOURCE = re.compile(r"""<[a-z][^<>]*\ssrc\s*=\s*["']?(?!data:)([^"'\s>]+)""", re.I)


def built_in(key: str) -> str:
    """The name of the template that a partial replaces."""
    return f"{key}.html" if key in ("header", "contents") else "section.html"


def check(key: str, text: str, name: str) -> None:
    # To compile a template is already to work out its constants, such as 9 ** 9 ** 9.
    rehearse(lambda: _check(key, text, name), name)


def _check(key: str, text: str, name: str) -> None:
    sandbox = Sandbox({})
    try:
        sandbox.compile(text)
        tree = sandbox.parse(text)
    except TemplateSyntaxError as error:
        raise InputError(f"{name}, line {error.lineno}: {error.message}") from None
    except ValueError:
        raise InputError(f"{name} works out a number that is too long to show. Correct the partial.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply for a template. Simplify it.") from None
    offered = (*OF_THE_PAGE, *(OF_A_SECTION if built_in(key) == "section.html" else ()))
    faults = [
        *_unknown_variables(tree, offered, sandbox),
        *_unknown_attributes(tree),
        *_unknown_templates(tree),
        *_never_shown(tree),
        *_outside_content(tree),
    ]
    if faults:
        line, fault = min(faults)
        raise InputError(f"{name}, line {line}: {fault}")


def refusal(error: Exception, names: Mapping[str, str]) -> InputError | None:
    """Turns an error that arose in a partial into a message. `names` maps templates to the user's file names."""
    # Jinja gives each template a frame in the traceback, with the template's own line.
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in names]
    if not frames:
        return None
    if isinstance(error, TemplateNotFound):
        reason = f"fitreport has no template '{error.name}'"
    elif isinstance(error, RecursionError):
        reason = "it calls or includes itself without end"
    elif isinstance(error, MemoryError):
        reason = f"it needs over {MEMORY // 10**6} MB of memory"
    elif isinstance(error, SecurityError):
        reason = f"a partial may only read its variables ({str(error).rstrip('.')})"
    else:
        reason = str(error).rstrip(".") or type(error).__name__
    return InputError(f"{names[frames[-1].filename]}, line {frames[-1].lineno}: {reason}. Correct the partial.")


def _unknown_variables(tree: nodes.Template, offered: tuple[str, ...], sandbox: Sandbox) -> Iterator[Fault]:
    known = {*offered, *JINJA_NAMES, *OUR_NAMES, *sandbox.globals}
    known |= {node.name for node in tree.find_all(nodes.Name) if node.ctx != "load"}
    known |= {node.name for node in tree.find_all(nodes.Macro)} | {node.target for node in tree.find_all(nodes.Import)}
    for imported in tree.find_all(nodes.FromImport):
        known |= {name if isinstance(name, str) else name[1] for name in imported.names}
    for node in tree.find_all(nodes.Name):
        if node.name not in known:
            hint = nearest(node.name, offered) or f" This partial has {', '.join(offered)}."
            yield node.lineno, f"there is no variable '{node.name}'.{hint}"


def _unknown_attributes(tree: nodes.Template) -> Iterator[Fault]:
    known = [field.name for field in fields(Section)]
    for node in tree.find_all(nodes.Getattr):
        if node.attr.startswith("__"):
            yield node.lineno, f"a partial may only read its variables, and '{node.attr}' is private. Remove it."
        elif isinstance(node.node, nodes.Name) and node.node.name == "section" and node.attr not in known:
            yield node.lineno, f"a section has no '{node.attr}'.{nearest(node.attr, known)}"


def _unknown_templates(tree: nodes.Template) -> Iterator[Fault]:
    known = BUILT_IN.list_templates()
    for node in tree.find_all((nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport)):
        target = node.template  # type: ignore[attr-defined]
        if isinstance(target, nodes.Const) and target.value not in known:
            hint = nearest(str(target.value), known)
            yield node.lineno, f"a partial can use only fitreport's templates, and '{target.value}' is not one.{hint}"


def _never_shown(tree: nodes.Template) -> Iterator[Fault]:
    """Finds what Jinja would silently drop: all that a child template has outside its parent's blocks."""
    if (extends := tree.find(nodes.Extends)) is None:
        return
    for node in tree.body:
        if isinstance(node, nodes.Block) and node.name not in SECTION_BLOCKS:
            yield node.lineno, f"there is no block '{node.name}'. A section has {', '.join(SECTION_BLOCKS)}."
        elif isinstance(node, nodes.Output) and node.lineno >= extends.lineno:
            for part in node.nodes:
                text = part.data if isinstance(part, nodes.TemplateData) else "a value"
                if text.strip():
                    line = part.lineno + text.removesuffix(text.lstrip()).count("\n")
                    yield line, "text outside a block is never shown. Put it in {% block before %} or another."


def _outside_content(tree: nodes.Template) -> Iterator[Fault]:
    for node in tree.find_all(nodes.TemplateData):
        for pattern, fault in (
            (ACTIVE_ELEMENT, "a partial may not hold <{}>, as a report runs and loads nothing of the kind. Remove it."),
            (OUTSIDE_SOURCE, "{} is another file, and a report loads nothing from outside itself. Use a data: URL."),
        ):
            if found := pattern.search(node.data):
                yield node.lineno + node.data.count("\n", 0, found.start(1)), fault.format(found[1][:80])
