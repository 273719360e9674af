"""Holds a run against the stored files that it uses: refuses another event, and warns where they may not be alike."""

from collections.abc import Iterator
from math import sqrt

from fitreport.data.cohort import DataSummary
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula.names import listed
from fitreport.monitoring.scale import Scale
from fitreport.outcomes.horizon import is_another_length
from fitreport.stored.baseline import is_among, model_file_of
from fitreport.stored.equations import CoxEquation
from fitreport.stored.events import Event
from fitreport.stored.frozen import AnyFrozen, FrozenClasses, file_name
from fitreport.stored.manifest import Manifest
from fitreport.stored.record import record_name
from fitreport.stored.summary import RunSummary

OR_SET = "Set `data.positive` to the same event"


def event_of(summary: RunSummary, manifest: Manifest | None, today: Event) -> Event:
    """The first release has the event only in its manifest's config. `today` is as this run's config has it."""
    if summary.positive or summary.classes or manifest is None:
        return Event.of(summary)
    positive, negative = (tuple(manifest.config["data"].get(key, ())) for key in ("positive", "negative"))
    # The same words mean the same event, even where they are a file's codes and not its labels.
    if (positive, negative) == (today.positive, today.negative):
        return Event.of(summary)
    return Event(summary.outcome, *((positive, negative) if positive or negative else (("1",), ("0",))))


def with_baseline(data: DataSummary, baseline: RunSummary, event: Event, inclusive: bool) -> Iterator[Alert]:
    """`event` is the baseline's."""
    _refuse_another(event, data, "The baseline", f"{OR_SET}, or name another `baseline`.")
    if not event.shares_outcome(Event.of(data)):
        yield Alert("grave", f"The baseline judged another outcome, '{baseline.outcome}'.")
    elif _looks_opposite(event, baseline, data):
        yield Alert("grave", f"The baseline {_mirrored(baseline, data)}. Check `data.positive` in both.")
    _refuse_another_horizon("The baseline is of the event", baseline.horizon, data, "name another `baseline`")
    yield from _another_outcome("The baseline", baseline.horizon, data)
    if baseline.positive_when == ("above" if inclusive else "at_or_above"):
        yield Alert(
            "caution",
            f"The baseline had `positive_when: {baseline.positive_when}`, so a score on the threshold got the other "
            "class there. Set the same.",
        )


def with_history(data: DataSummary, records: list[RunSummary], config_sha256: str) -> Iterator[Alert]:
    """A record of another outcome is shown without its measures, and so misleads nobody."""
    suspect = []
    for record in records:
        event = Event.of(record)
        if event.shares_outcome(Event.of(data)):
            name = f"The history's record of {record.as_of}, {record_name(record.data_sha256, record.config_sha256)},"
            Scale.of(data).refuse_another(record, name, "delete that file, or name another `history`")
            _refuse_another(event, data, name, f"{OR_SET}, delete that file, or name another `history`.")
            if record.config_sha256 != config_sha256 and _looks_opposite(event, record, data):
                suspect.append(f"{name} {_mirrored(record, data)}.")
    if suspect:
        others = f" So may {len(suspect) - 1} more." if suspect[1:] else ""
        yield Alert("grave", f"{suspect[0]}{others} If so, delete such records, or name another `history`.")


def with_frozen(data: DataSummary, name: str, model: AnyFrozen) -> Iterator[Alert]:
    if isinstance(model, FrozenClasses):
        return  # Its classes were held against the config's before the run.
    event, today = Event.of(model), Event.of(data)
    _refuse_another(event, data, f"The frozen model '{name}'", f"{OR_SET}.")
    if isinstance(model.equation, CoxEquation):
        what = f"The frozen Cox model '{name}' gives the risk"
        _refuse_another_horizon(what, model.horizon or "", data, "fit it again for this one")
    yield from _another_outcome(f"The frozen model '{name}'", model.horizon or "", data)
    if not event.shares_outcome(today) and event.opposed(today):
        yield Alert(
            "grave",
            f"The model predicts {listed(model.positive)} in '{model.outcome}', but the event here is "
            f"{listed(data.positive)} in '{data.outcome}'. If the column was only renamed, set `data.positive`.",
            name,
        )


def with_approved(name: str, content: bytes, counterpart: str, baseline: Manifest) -> Iterator[Alert]:
    """Warns if the frozen model is not the baseline's. That is no error, as a successor may be held against it."""
    # The baseline either fitted the model, or was itself given a frozen file.
    given = {each: f"inputs/frozen-{position}.json" for position, each in enumerate(baseline.config["models"], 1)}
    own = baseline.outputs.get(file_name(counterpart)) or baseline.outputs.get(given.get(counterpart, ""))
    # With `impute` it was saved again, with fills, and either file is the baseline's.
    keys = baseline.config["models"].get(counterpart, {})
    unfilled = baseline.outputs.get(given[counterpart]) if keys.get("impute") and not keys.get("recalibrate") else None
    if own and not is_among(content, [own, unfilled or own]):
        yield Alert(
            "grave",
            f"The frozen file is not that of the baseline's model '{counterpart}': it was edited, or comes from "
            "another fit. These figures and checks do not show how the baseline's model has held up.",
            name,
        )


def with_approved_file(name: str, sha256: str, counterpart: str, baseline: Manifest) -> Iterator[Alert]:
    """Likewise for a model file, which is often trained again and saved under the same name."""
    if model_file_of(baseline, counterpart) not in ("", sha256):
        yield Alert(
            "grave",
            f"The model file is not that of the baseline's model '{counterpart}': it was saved or trained again. "
            "These figures and checks do not show how the baseline's model has held up.",
            name,
        )


def _another_outcome(what: str, period: str, data: DataSummary) -> Iterator[Alert]:
    if fault := data.outcome_type.disagreement(period):
        yield Alert("grave", f"{what} {fault}")


def _refuse_another_horizon(what: str, period: str, data: DataSummary, remedy: str) -> None:
    """A run needs no horizon while none of its outcomes is in."""
    today = data.outcome_type.period
    if is_another_length(period, today) or (not today and data.outcome_type.disagreement(period)):
        here = f"is of the event within {today}" if today else "has no horizon"
        raise InputError(
            f"{what} within {period}, but this run {here}. Give `data.follow_up` that horizon, or {remedy}."
        )


def _refuse_another(event: Event, data: DataSummary, what: str, remedy: str) -> None:
    if fault := event.contradiction(Event.of(data)):
        raise InputError(
            f"{what} {fault}, but in this run the event is {listed(data.positive)} in '{data.outcome}'. {remedy}"
        )


def _looks_opposite(event: Event, record: RunSummary, data: DataSummary) -> bool:
    """Where the labels do not tell: is its event rate far from today's, and much nearer to today's other class?"""
    if record.classes or not (record.cases and data.cases):
        return False
    before, now = record.events / record.cases, data.events / data.cases
    by_chance = 3 * sqrt(0.25 / record.cases + 0.25 / data.cases)
    return not event.shares_labels(Event.of(data)) and abs(before - now) > max(by_chance, 2 * abs(before + now - 1))


def _mirrored(record: RunSummary, data: DataSummary) -> str:
    return (
        f"may be of the opposite event: its event rate is {record.events / record.cases:.1%}, and this run's is "
        f"{data.events / data.cases:.1%}"
    )
