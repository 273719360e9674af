"""What a Cox model asks of the other keys, and the keys that a formula's `Surv(time, status)` fills in."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from fitreport.config.schema.models import COX
from fitreport.errors import InputError

if TYPE_CHECKING:
    from fitreport.config.schema import Config


def with_surv_spelt_out(written: Any) -> Any:
    """The config as written, with `method: cox` and `data.follow_up.column` wherever Surv implies them."""
    if not (isinstance(written, dict) and all(isinstance(written.get(key), dict) for key in ("data", "models"))):
        return written
    data, models = dict(written["data"]), dict(written["models"])
    for name, model in models.items():
        if not (isinstance(model, dict) and (time := _time_in(name, model.get("formula")))):
            continue
        where, asked = f"models.{name}.formula", data.get("follow_up")
        if data.get("classes"):
            raise ValueError(
                f"{where}: Surv does not go with `data.classes`. List rival events as `follow_up.competing`"
            )
        if model.get("method", COX) != COX or model.get("learner"):
            raise ValueError(
                f"{where}: Surv makes it a Cox model. For another kind of model of the event by the horizon, remove "
                "the left side"
            )
        if not isinstance(asked, dict):
            raise ValueError(
                f"{where}: Surv needs the time at which risks are judged. Add `follow_up: {{horizon: ...}}` under "
                f"`data`, in the units of '{time}'"
            )
        if asked.get("start") or asked.get("end") or str(asked.get("column") or time).casefold() != time.casefold():
            raise ValueError(
                f"{where}: its time is '{time}', and `data.follow_up` or another formula gives another. Keep one"
            )
        data["follow_up"], models[name] = asked | {"column": asked.get("column") or time}, model | {"method": COX}
    return written | {"data": data, "models": models}


def cox_faults(config: "Config") -> Iterator[str]:
    for name, model in config.models.items():
        if model.method == COX and not config.data.follow_up:
            yield f"models.{name}.method: `cox` needs `data.follow_up`, with the times and the horizon"
        if not model.is_cox and _has_strata(model.formula or ""):
            yield (
                f"models.{name}.formula: strata() belongs to a Cox model. Add `method: cox`, or use the column as a "
                "plain term"
            )


def _time_in(model: str, formula: Any) -> str:
    if not (isinstance(formula, str) and "Surv" in formula.partition("~")[0]):
        return ""
    from fitreport.formula import left_side_of  # Late: it loads NumPy.

    try:
        left = left_side_of(formula)
    except InputError as error:
        raise ValueError(f"models.{model}.formula: {error}".removesuffix(".")) from None
    return left.time if left else ""


def _has_strata(formula: str) -> bool:
    if "strat" not in formula:
        return False
    from fitreport.formula.survival import has_strata  # Late, likewise.

    try:
        return has_strata(formula)
    except InputError:
        return False  # It is refused, with the reason, when it is parsed.
