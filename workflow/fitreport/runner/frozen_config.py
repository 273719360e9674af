"""Completes a config from its frozen models. What it leaves unsaid comes from them, and it may not contradict them."""

from collections.abc import Mapping

from fitreport.config.schema import Config, Costs, Data
from fitreport.errors import InputError
from fitreport.stored.events import Event
from fitreport.stored.frozen import AnyFrozen, FrozenClasses, FrozenModel
from fitreport.words import quoted, some_of


def completed(config: Config, frozen: Mapping[str, AnyFrozen]) -> Config:
    for name, model in frozen.items():
        _check_impute(config, name, model)
        config = config.model_copy(update={"data": _read_alike(config.data, model)})
    if of_classes := {name: model for name, model in frozen.items() if isinstance(model, FrozenClasses)}:
        config = _with_classes(config, of_classes)
    for name, model in frozen.items():
        if isinstance(model, FrozenModel):
            config = _with_event(config, name, model)
    return config


def overrides_costs(config: Config, model: FrozenClasses) -> bool:
    """Whether this run would send some rows to other classes than the frozen model does by itself."""
    return model.equation.gives_probabilities and _in_its_order(config, model) != (model.costs or ())


def brings_costs(config: Config, model: FrozenClasses) -> bool:
    return _in_its_order(config, model) == model.costs


def _in_its_order(config: Config, model: FrozenClasses) -> tuple[tuple[float, ...], ...]:
    given, classes = (config.costs and config.costs.matrix) or {}, model.classes
    return tuple(tuple(given[actual].get(each, 0.0) for each in classes) for actual in classes if given)


def _check_impute(config: Config, name: str, model: AnyFrozen) -> None:
    if not config.models[name].imputation:
        return
    if model.equation.takes_missing:
        raise InputError(
            f"The frozen model '{name}' deals with gaps itself, and with other fills it would be another model. "
            "Remove its `impute`."
        )
    if not model.equation.can_hold_imputation:
        raise InputError(
            f"The frozen model '{name}' is no equation, so its gaps cannot be filled. Remove its `impute`."
        )


def _read_alike(data: Data, model: AnyFrozen) -> Data:
    if data.outcome is None:
        data = data.model_copy(update={"outcome": model.outcome})
    if model.reading and model.reading.missing and data.missing is None:
        data = data.model_copy(update={"missing": list(model.reading.missing)})
    if model.reading and model.reading.match_case and data.match_case is None:
        data = data.model_copy(update={"match_case": True})
    if model.known_before:
        known = dict.fromkeys((*(data.known_before or ()), *model.known_before))
        data = data.model_copy(update={"known_before": list(known)})
    return data


def _with_event(config: Config, name: str, model: FrozenModel) -> Config:
    data = config.data
    if data.classes:
        raise InputError(
            f"The frozen model '{name}' is of a yes/no outcome, and this run is of {len(data.classes)} classes. "
            "Judge it in a run of its own, with `data.positive`."
        )
    event, asked = Event.of(model), Event.of(data)
    if fault := event.contradiction(asked):
        raise InputError(
            f"`data.positive` or `data.negative` contradicts the frozen model '{name}': the config names what "
            f"the model takes for a non-event as an event, or the reverse. It {fault}. Remove those keys."
        )
    if event.shares_outcome(asked) and data.positive is None and not event.is_plain:
        data = data.model_copy(update={"positive": list(model.positive), "negative": list(model.negative)})
    if "positive_when" in config.model_fields_set and config.positive_when != model.positive_when:
        raise InputError(f"The model '{name}' was frozen with `positive_when: {model.positive_when}`. Set the same.")
    return config.model_copy(update={"data": data, "positive_when": model.positive_when})


def _with_classes(config: Config, frozen: dict[str, FrozenClasses]) -> Config:
    """The config may list the classes in another order, and its own `costs` take the place of the frozen ones."""
    classes = config.data.classes or list(next(iter(frozen.values())).classes)
    data, costs = config.data.model_copy(update={"classes": classes}), config.costs
    for name, model in frozen.items():
        if {*model.classes} != {*classes}:
            raise InputError(
                f"The frozen model '{name}' has the classes {some_of(map(quoted, model.classes))}, and this run has "
                f"{some_of(map(quoted, classes))}. Give the outcome those names, and list them under `data.classes`."
            )
        if model.equation.ordered and "ordered" not in config.data.model_fields_set:
            if list(model.classes) != classes:
                raise InputError(
                    f"The model '{name}' was frozen with grades in another order than this run's. List them in its "
                    "order under `data.classes`, or set `data.ordered`."
                )
            data = data.model_copy(update={"ordered": True})
    if costs is None and (matrices := [_by_name(model) for model in frozen.values() if model.costs]):
        if any(matrix != matrices[0] for matrix in matrices):
            raise InputError("The frozen models came with different costs. Give the ones to use as `costs.matrix`.")
        costs = Costs(matrix=matrices[0])
    return config.model_copy(update={"data": data, "costs": costs})


def _by_name(model: FrozenClasses) -> dict[str, dict[str, float]]:
    rows = (dict(zip(model.classes, row, strict=True)) for row in model.costs or ())
    return dict(zip(model.classes, rows, strict=True))
