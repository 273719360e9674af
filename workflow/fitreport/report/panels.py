"""How a topic declares its panels, each above its painter. Sections and the drawing ask the same declaration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from fitreport.report import wording
from fitreport.report.blocks import Figure, Panel
from fitreport.report.view import ModelView, View

PAIR, FEW = 2, 4
"""Up to how many models the secondary panels, and the main ones, are repeated for each. The text then stays short."""
MOST_OVERLAID = 6


@dataclass(frozen=True)
class Painter:
    paint: Callable[..., Any]
    subjects: Callable[[View], Mapping[str, Any]]
    """By each panel's key, what `paint` is given after the view. A key is a safe file stem, never a user's name."""
    alt: str = ""
    """For `figure`. A topic that makes its own figure gives each panel's alt text there."""


def each(subjects: Callable[[View], Mapping[str, Any]]) -> Callable[..., Painter]:
    return partial(Painter, subjects=subjects)


def per_model(
    kind: str,
    alt: str,
    most: int = 1,
    when: Callable[[ModelView], object] = lambda model: True,
    of: Callable[[ModelView], object] | None = None,
    singles_out_rows: bool = False,
) -> Callable[..., Painter]:
    """A panel for each model, in a run of up to `most`.

    `of` finds a record that the painter takes after the model, and a model that lacks it has no panel. If a mark may
    stand for one row even after binning, `bin_rows` leaves the panel out.
    """

    def models(view: View) -> dict[str, ModelView]:
        if len(view.models) > most or (view.config.bin_rows and singles_out_rows):
            return {}
        return {model.figure_key(kind): model for model in view.models if when(model) and (not of or of(model))}

    return lambda paint: Painter((lambda view, model: paint(view, model, of(model))) if of else paint, models, alt)


def overlay(
    key: str, alt: str, fewest_models: int = 1, among: Callable[[View], Sequence[ModelView]] = lambda view: view.models
) -> Callable[..., Painter]:
    """Declares a panel that is drawn once, with a curve for each model."""

    def curves(view: View) -> dict[str, list[ModelView]]:
        models = view.front_runners(MOST_OVERLAID, among(view))
        return {key: models} if models and len(view.models) >= fewest_models else {}

    return partial(Painter, subjects=curves, alt=alt)


def has_calibration(model: ModelView) -> bool:
    return model.findings.calibration.deciles is not None


def overlay_note(models: Sequence[ModelView]) -> str:
    return f"The {MOST_OVERLAID} models with the highest AUC are drawn." if models[MOST_OVERLAID:] else ""


def drawn(view: View, kind: Painter) -> list[Any]:
    return list(kind.subjects(view).values())


def figure(view: View, kinds: Sequence[Painter], caption: str, wide: bool = False) -> Figure:
    """Makes a figure of the panels of these kinds, which `per_model` or `overlay` declared."""
    panels = (
        Panel(key, f"{kind.alt}, for {wording.subject(subject)}." if isinstance(subject, ModelView) else kind.alt)
        for kind in kinds
        for key, subject in kind.subjects(view).items()
    )
    return Figure(caption, tuple(panels), wide)
