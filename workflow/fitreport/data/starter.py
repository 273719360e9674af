"""Proposes a first config from the columns of a data file."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from fitreport.config.schema import Data
from fitreport.data.candidates import Candidate, calls_in, candidates_in, is_predicted
from fitreport.data.cells import Cells, as_text, key_of
from fitreport.data.class_candidates import ClassCandidate, class_candidates_in, is_likelier
from fitreport.data.classes import positions_in
from fitreport.data.columns import Column, Interpreter
from fitreport.data.confidence import class_column_of
from fitreport.data.exclusions import LARGE_LOSS, exclusions_of
from fitreport.data.letter_case import Evidence, refuse_unlike
from fitreport.data.missing_codes import codes_in
from fitreport.data.outcome import outcome_in
from fitreport.data.readers import RawTable, doubts_of, open_table
from fitreport.data.readers.header import UNNAMED
from fitreport.data.screening import MAX_PROPOSED_LEVELS, auc, is_score, may_be_watched, objection, strength
from fitreport.errors import InputError
from fitreport.formula.names import are_placeholders, as_exported, listed, number_label, plain, quoted, shortened
from fitreport.numbers import counted
from fitreport.outcomes.classes import Classes
from fitreport.outcomes.classes.observed import ObservedClasses
from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Floats
from fitreport.stored.model_file import Layout

MAX_PREDICTORS = 40
MAX_SCORES = 5
MAX_WATCHED = 100
MAX_TOLD = 8
_ENOUGH = f"{MAX_PREDICTORS} predictors are enough for a start."
_A_CALL = "it looks like a model's predicted class."
_A_SCORE = "it looks like another model's score."
_OPENING = "# A first analysis. The outcome and the predictors are proposals: check them."
_CLUSTER = "  # cluster: COLUMN  # by default, a repeated identifier whose rows are alike; false for none"
_OPENING_FOR_FILE = (
    "# A first analysis. The outcome is a proposal: check it. Use rows that the model was not trained on."
)
_CLOSING = """
  # existing:
  #   score: COLUMN  # judges a column of scores or probabilities

# The default threshold is the cheapest, given costs. Otherwise it is 0.5, unless that misses a class.
# threshold: youden  # or a number, max_accuracy, closest_corner, max_f1, max_mcc, min_cost
# costs: {false_positive: 1, false_negative: 5}
# bootstrap: {replicates: 2000, seed: 1}
"""


def starter_config(
    data_path: Path,
    config_folder: Path,
    tell: Callable[[str], None] = lambda _: None,
    model: tuple[Path, Layout] | None = None,
    /,
    **keys: str | bool,
) -> str:
    """The text of a commented config, to be saved in `config_folder`, that runs as it is. `keys` go under `data`.

    `tell` is given each thing that the user should know even without reading it. `model` is a model file to judge.
    """
    try:
        data = Data.model_validate({"path": str(data_path), **keys})
        table, keys = open_table(data), {"path": _relative(data_path, config_folder), **keys}
        if model:
            return _for_file(table, data, keys, tell, _relative(model[0], config_folder), model[1])
        return _starter(table, data, keys, tell)
    except InputError as error:
        raise InputError(f"{data_path.name}: {error}") from None


def _relative(path: Path, folder: Path) -> str:
    found = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    # A leading tilde would stand for somebody's home folder.
    return "./" + found if found.startswith("~") else found


def _starter(table: RawTable, data: Data, keys: dict[str, str | bool], tell: Callable[[str], None]) -> str:
    cells = _named_cells(table)
    calls, several = calls_in(cells), class_candidates_in(cells)
    yes_no = candidates_in(cells, _is_named(table), calls)
    if several and is_likelier(several[0], next(iter(yes_no), None), cells):
        others = [each.name for each in yes_no] + [each.name for each in several]
        return _for_classes(table, data, keys, tell, cells, several[0], others)
    candidates = _candidates(table, cells, calls)
    chosen = candidates[0]
    outcome = outcome_in(chosen.name, cells.pop(chosen.name), list(chosen.positive), [], [])
    columns, left_out = _columns(cells, Interpreter(table, data), outcome)
    numbers = {name: column for name, column in columns.items() if not isinstance(column, pd.Categorical)}
    missing, uncertain = _missing_codes(numbers)
    numbers = {name: np.where(np.isin(column, missing), np.nan, column) for name, column in numbers.items()}
    columns |= numbers
    left_out |= uncertain | dict.fromkeys(calls, _A_CALL)
    left_out |= _confidences(numbers, cells, outcome)
    horizon = _horizon(numbers[chosen.time][outcome.known]) if chosen.time in numbers.keys() - left_out else None
    if horizon:
        left_out[str(chosen.time)] = "it is the time to the outcome."
    scores = [name for name in numbers if name not in left_out and is_score(name, pd.Series(numbers[name]), outcome)]
    left_out |= dict.fromkeys(scores, _A_SCORE)
    complements = _complements(scores, columns, outcome)
    left_out |= dict.fromkeys(complements, "it is the probability of the other class.")
    predictors, objections = _predictors({name: columns[name] for name in columns if name not in left_out}, outcome)
    scores = [name for name in scores if name not in complements][:MAX_SCORES]
    inputs = _inputs({name: columns[name] for name in columns if name not in left_out}, cells, outcome)
    forgone = _forgone(columns, predictors, objections, outcome)
    left_out = forgone | {name: why for name, why in (left_out | objections).items() if name not in forgone}
    left_out = {name: why for name, why in left_out.items() if name in cells}
    unjoined = dict.fromkeys(getattr(table, "unjoined", ()), "its type or spelling differs between the parts.")
    left_out = _repeated_names(table) | unjoined | left_out
    doubts = doubts_of(table, [chosen.name, *predictors, *scores])
    warnings = [*(doubt.text for doubt in doubts), *_lost_rows(chosen.name, outcome)]
    imputing = _imputing(columns, predictors, outcome)
    omitted = {name: why for name, why in left_out.items() if name not in scores}
    _tell(tell, [*_of_outcome(chosen, outcome, horizon), _coding(missing), imputing, *_omitted(omitted)], warnings)

    lines = [_OPENING, *(_comment(f"Warning: {text}", 0) for text in warnings)]
    lines += [
        *_data_lines(table, keys, candidates, outcome, horizon),
        *_missing_lines(missing),
        _CLUSTER,
        "",
        "models:",
    ]
    lines += _formula_lines(predictors, imputing) if predictors or not scores else []
    lines += _left_out_lines(table, left_out)
    for name in scores:
        lines += [f"  {_scalar(name)}:", f"    score: {_scalar(name)}", *_input_lines(inputs)]
    return "\n".join(lines) + _CLOSING


def _for_classes(
    table: RawTable,
    data: Data,
    keys: dict[str, str | bool],
    tell: Callable[[str], None],
    cells: dict[str, Cells],
    chosen: ClassCandidate,
    others: list[str],
) -> str:
    """Where the file holds predictions, those are judged. Otherwise a formula is fitted."""
    outcome = _classes_in(chosen, cells)
    scores = {column for each in chosen.scores for column in each}
    rest = {name: each for name, each in cells.items() if name not in (chosen.name, *scores, *chosen.predicted)}
    columns, left_out = _columns(rest, Interpreter(table, data), outcome)
    numbers = {name: column for name, column in columns.items() if not isinstance(column, pd.Categorical)}
    missing, uncertain = _missing_codes(numbers)
    # A code that is a class cannot be a missing value too.
    missing = [code for code in missing if number_label(code) not in chosen.classes]
    numbers = {name: np.where(np.isin(column, missing), np.nan, column) for name, column in numbers.items()}
    left_out |= uncertain | {name: _A_CALL for name in rest if is_predicted(name)}
    left_out |= {name: _A_SCORE for name in numbers if is_score(name, pd.Series(numbers[name]), outcome)}
    columns = {name: column for name, column in (columns | numbers).items() if name not in left_out}
    given = {
        f"model_{number}" if len(chosen.scores) > 1 else "model": f"scores: {_mapping(chosen.classes, each)}"
        for number, each in enumerate(chosen.scores[:MAX_SCORES], 1)
    } or {name: f"predicted: {_scalar(name)}" for name in chosen.predicted[:MAX_SCORES]}
    predictors, objections = ([], {}) if given else _predictors(columns, outcome)
    left_out = _repeated_names(table) | left_out | objections
    warnings = [doubt.text for doubt in doubts_of(table, [chosen.name, *predictors, *scores])]
    warnings += _lost_rows(chosen.name, outcome)
    imputing = _imputing(columns, predictors, outcome)
    _tell(tell, [_of_classes(chosen), _coding(missing), imputing, *_omitted(left_out)], warnings)

    lines = [_OPENING, *(_comment(f"Warning: {text}", 0) for text in warnings)]
    lines += [
        *_file_lines(table, keys),
        *_class_lines(chosen, others),
        *_missing_lines(missing),
        _CLUSTER,
        "",
        "models:",
    ]
    lines += [] if given else _formula_lines(predictors, imputing)
    for name, line in given.items():
        lines += [f"  {_scalar(name)}:", f"    {line}", *_input_lines(_inputs(columns, cells, outcome))]
    return "\n".join([*lines, *_left_out_lines(table, left_out), *_class_closing(chosen.classes), ""])


def _classes_in(chosen: ClassCandidate, cells: dict[str, Cells]) -> Observed:
    label = positions_in(cells[chosen.name], chosen.classes, f"the outcome '{chosen.name}'")
    return ObservedClasses.of(label, Classes(names=chosen.classes))


def _of_classes(chosen: ClassCandidate) -> str:
    kind = "ordered grades" if chosen.ordered else "classes"
    return f"The outcome proposed is {listed([chosen.name])}, with the {kind} {listed(chosen.classes)}."


def _class_lines(chosen: ClassCandidate, others: list[str]) -> list[str]:
    others = [name for name in dict.fromkeys(others) if name != chosen.name]
    lines = [_comment(f"Other columns that could be the outcome: {listed(others)}.", 2)] if others else []
    is_graded = chosen.classes == tuple(map(str, range(len(chosen.classes))))
    hint = f" Where 0 is for none: positive: [{', '.join(chosen.classes[1:])}]" if is_graded else ""
    return [
        *lines,
        f"  outcome: {_scalar(chosen.name)}",
        f"  # To judge some against the others, give `positive` in place of `classes`.{hint}",
        f"  classes: [{', '.join(map(_scalar, chosen.classes))}]",
        f"  {'' if chosen.ordered else '# '}ordered: true  # for grades, listed from the best to the worst",
    ]


def _class_closing(classes: tuple[str, ...]) -> list[str]:
    lines = ["", "# Each row goes to its most probable class, or given costs to its cheapest.", "# costs:"]
    lines.append("#   matrix:  # by actual class, what it costs to be taken for each other one")
    for actual in classes:
        costs = ", ".join(f"{_scalar(other)}: 1" for other in classes if other != actual)
        lines.append(f"#     {_scalar(actual)}: {{{costs}}}")
    return [*lines, "# bootstrap: {replicates: 2000, seed: 1}"]


def _mapping(keys: tuple[str, ...], values: tuple[str, ...]) -> str:
    return "{" + ", ".join(f"{_scalar(key)}: {_scalar(value)}" for key, value in zip(keys, values, strict=True)) + "}"


def _tell(tell: Callable[[str], None], told: list[str], warnings: list[str]) -> None:
    for text in (*filter(None, told), *(f"Warning: {text}" for text in warnings)):
        tell(_printable(text))


def _omitted(left_out: dict[str, str]) -> list[str]:
    told = [f"Left out {shortened(name)}: {why}" for name, why in islice(left_out.items(), MAX_TOLD)]
    rest = len(left_out) - MAX_TOLD
    return [*told, f"The config lists {rest:,} more left out."] if rest > 0 else told


def _coding(missing: list[float]) -> str:
    codes = ", ".join(map(number_label, missing))
    return f"Taken for a missing value, as it lies far from the other values: {codes}." if codes else ""


def _imputing(columns: dict[str, Column], predictors: list[str], outcome: Observed) -> str:
    """Says that gaps are filled, if dropping their rows would lose too many."""
    rows = np.count_nonzero(sum(np.asarray(pd.isna(columns[name])) for name in predictors) * outcome.known)
    is_large = rows > LARGE_LOSS * outcome.known.sum()
    return f"Rows with a gap in a predictor ({rows:,}) are kept, by `impute: indicator`." if is_large else ""


def _missing_lines(missing: list[float]) -> list[str]:
    if not missing:
        return ['  # missing: ["-999"]  # what stands for a missing value, beyond the usual']
    comment = _comment(f"{_coding(missing)} If it is real, list it under not_missing.", 2)
    return [comment, f"  missing: [{', '.join(map(number_label, missing))}]"]


def _formula_lines(predictors: list[str], imputing: str) -> list[str]:
    lines = ["  model:", "    # Write C(x) for a category that is stored as numbers, a * b for an interaction."]
    lines.append(f"    formula: {_scalar(' + '.join(map(quoted, predictors)) or '1')}")
    if imputing:
        lines += [_comment(f"{imputing} The other ways are simple and multiple.", 4), "    impute: indicator"]
    return lines


def _left_out_lines(table: RawTable, left_out: dict[str, str]) -> list[str]:
    names = (name for name in dict.fromkeys(table.names) if name in left_out)
    return [_comment(f"Left out {name}: {left_out[name]}", 4) for name in names]


def _input_lines(inputs: list[str]) -> list[str]:
    comment = "    # Its inputs, which later runs watch for drift. Keep those that it was computed from."
    return [comment, f"    columns: [{', '.join(map(_scalar, inputs))}]"] if inputs else []


def _for_file(
    table: RawTable, data: Data, keys: dict[str, str | bool], tell: Callable[[str], None], path: str, layout: Layout
) -> str:
    """No code is proposed as a missing value, since the model may have been trained on the code itself."""
    cells = _named_cells(table)
    inputs = _inputs_of(layout, list(cells))
    if len(layout.classes) > 2:
        return _for_file_of_classes(table, keys, tell, cells, inputs, path, layout)
    candidates = _candidates(table, {name: cells[name] for name in cells if name not in inputs}, calls_in(cells))
    # A column that holds the file's own labels is the likeliest outcome. But many hold 0 and 1.
    labels = {key_of(label) for label in layout.classes} - {"0", "1"}
    candidates.sort(key=lambda each: not (each.positive and {*map(key_of, each.positive)} <= labels))
    chosen = candidates[0]
    outcome = outcome_in(chosen.name, cells.pop(chosen.name), list(chosen.positive), [], [])
    used = {name: cells[name] for name in cells if name in (*inputs, chosen.time)}
    columns = _columns(used, Interpreter(table, data), outcome)[0]
    numbers = {name: column for name, column in columns.items() if not isinstance(column, pd.Categorical)}
    is_timed = chosen.time in numbers.keys() - {*inputs}
    horizon = _horizon(numbers[str(chosen.time)][outcome.known]) if is_timed else None

    warnings = [doubt.text for doubt in doubts_of(table, [chosen.name, *inputs])]
    warnings += _lost_rows(chosen.name, outcome)
    warnings += (
        f"{number_label(code)} in {listed([name])} looks like a code for a missing value. List it under "
        "`data.not_missing` if the model was trained on the code, and under `data.missing` if on a gap."
        for name in numbers
        for code in codes_in(numbers[name]).tolist()
    )
    _tell(tell, [*_of_outcome(chosen, outcome, horizon), "" if inputs else _unnamed(layout)], warnings)

    lines = [_OPENING_FOR_FILE, *(_comment(f"Warning: {text}", 0) for text in warnings)]
    lines += [*_data_lines(table, keys, candidates, outcome, horizon), *_model_lines(path, layout, inputs, list(cells))]
    lines.append(
        _comment(f"event_class: CLASS  # which of {listed(layout.classes)} it was trained to take for the event", 4)
    )
    lines.append("    # recalibrate: slope  # fits an intercept and a slope to its scores")
    return "\n".join(lines) + _CLOSING


def _for_file_of_classes(
    table: RawTable,
    keys: dict[str, str | bool],
    tell: Callable[[str], None],
    cells: dict[str, Cells],
    inputs: list[str],
    path: str,
    layout: Layout,
) -> str:
    found = class_candidates_in({name: cells[name] for name in cells if name not in inputs})
    labels = set(map(key_of, layout.classes))
    found = [each for each in found if len(each.classes) <= len(labels)]
    if not found:
        raise InputError(
            f"no column looks like an outcome with the model's {len(labels)} classes. "
            f"Write a config that sets `data.outcome` and `data.classes`.{table.advice}"
        )
    chosen = max(found, key=lambda each: (set(map(key_of, each.classes)) <= labels, len(each.classes)))
    if (present := set(map(key_of, chosen.classes))) < labels:
        chosen = replace(chosen, classes=tuple(layout.classes), ordered=False)
    uncoded = (
        f"The model knows its classes as {listed(layout.classes)}. Before you run it, list what each stood for in "
        "training under `file_classes`, in that order."
    )
    warnings = [doubt.text for doubt in doubts_of(table, [chosen.name, *inputs])]
    warnings += _lost_rows(chosen.name, _classes_in(chosen, cells))
    _tell(
        tell, [_of_classes(chosen), "" if inputs else _unnamed(layout), "" if present <= labels else uncoded], warnings
    )

    lines = [_OPENING_FOR_FILE, *(_comment(f"Warning: {text}", 0) for text in warnings), *_file_lines(table, keys)]
    lines += _class_lines(chosen, [each.name for each in found])
    lines += _model_lines(path, layout, inputs, [name for name in cells if name != chosen.name])
    if not present <= labels:
        lines += [
            _comment(uncoded, 4),
            _comment(f"file_classes: [{', '.join(map(_scalar, sorted(chosen.classes)))}]", 4),
        ]
    return "\n".join([*lines, *_class_closing(chosen.classes), ""])


def _unnamed(layout: Layout) -> str:
    return (
        f"The model does not name its {counted(len(layout.levels), 'input')}. Before you run it, list them under "
        "`columns`, in the order of training."
    )


def _model_lines(path: str, layout: Layout, inputs: list[str], others: list[str]) -> list[str]:
    lines = [_CLUSTER, "", "models:", "  model:", _comment(f"It holds {layout.kind}. {layout.remark}".strip(), 4)]
    lines.append(f"    file: {_scalar(path)}")
    if not inputs:
        names = ", ".join(map(_scalar, others[:MAX_WATCHED]))
        lines += [_comment(_unnamed(layout), 4), _comment(f"columns: [{names}]", 4)]
    elif list(map(plain, inputs)) != list(map(plain, layout.names)):
        lines += ["    # Its inputs, as the data spells them.", f"    columns: [{', '.join(map(_scalar, inputs))}]"]
    return lines


def _inputs_of(layout: Layout, header: list[str]) -> list[str]:
    """The data's column for each input. There are none if the file gives no names, or only counts its inputs."""
    found, absent = [], []
    spellings: tuple[Callable[[str], str], ...] = (str, plain, as_exported)
    for name in layout.names:
        matches = ([column for column in header if spelt(column) == spelt(name)] for spelt in spellings)
        if column := next((each[0] for each in matches if len(each) == 1), None):
            found.append(column)
        else:
            absent.append(name)
    if absent and not are_placeholders(layout.names):
        raise InputError(f"it lacks {listed(absent)}, which the model takes. Add or rename the columns.")
    return [] if absent else found


def _candidates(table: RawTable, cells: dict[str, Cells], calls: list[str]) -> list[Candidate]:
    """The likeliest outcome, and the others that are no model's predicted class."""
    candidates = candidates_in(cells, _is_named(table), calls) if cells else []
    if not candidates:
        but = f" but what looks like a model's predicted class ({listed(calls)})" if calls else ""
        raise InputError(
            f"no column has exactly two values{but}, so no outcome can be proposed. "
            f"Write a config that sets `data.outcome`, with `data.positive` or `data.classes`.{table.advice}"
        )
    return [candidates[0], *(each for each in candidates[1:] if each.name not in calls)]


def _is_named(table: RawTable) -> bool:
    return table.reading.get("Column names") != UNNAMED


def _of_outcome(chosen: Candidate, outcome: Observed, horizon: str | None) -> list[str]:
    proposed = f"The outcome proposed is {listed([chosen.name])}, with {listed(outcome.positive)} as the event."
    return [proposed, _following(chosen, horizon)] if horizon else [proposed]


def _following(chosen: Candidate, horizon: str) -> str:
    return f"It counts within a horizon of {horizon} in {listed([str(chosen.time)])}, near the median follow-up."


def _file_lines(table: RawTable, keys: dict[str, str | bool]) -> list[str]:
    lines = ["data:"]
    lines += [f"  {key}: {_scalar(value)}" for key, value in keys.items()]
    if "Sheets not read" in table.reading and "sheet" not in keys:
        lines.append(_comment(f"Other sheets: {table.reading['Sheets not read']}.", 2))
        lines.append(f"  sheet: {_scalar(table.reading['Sheet'])}")
    if not _is_named(table):
        lines.append("  # The file has no header. Put better names here, and in the keys below.")
        lines.append(f"  columns: [{', '.join(table.names)}]")
    return lines


def _data_lines(
    table: RawTable, keys: dict[str, str | bool], candidates: list[Candidate], outcome: Observed, horizon: str | None
) -> list[str]:
    chosen, lines = candidates[0], [*_file_lines(table, keys), *_outcome_lines(candidates, outcome)]
    if horizon:
        lines.append(_comment(f"{_following(chosen, horizon)} Choose the one that matters to you.", 2))
        lines.append(f"  follow_up: {{column: {_scalar(str(chosen.time))}, horizon: {horizon}}}")
    return lines


def _named_cells(table: RawTable) -> dict[str, Cells]:
    usable = {name: position for position, name in enumerate(table.names) if name and table.names.count(name) == 1}
    usable = {name: position for name, position in usable.items() if name not in getattr(table, "unjoined", ())}
    if not usable:
        raise InputError("no column has a name of its own. Add a header.")
    return dict(zip(usable, table.read(list(usable.values())), strict=True))


def _repeated_names(table: RawTable) -> dict[str, str]:
    counts = Counter(filter(None, table.names))
    return {name: f"{count} columns have this name. Keep or rename one." for name, count in counts.items() if count > 1}


def _missing_codes(numbers: dict[str, Floats]) -> tuple[list[float], dict[str, str]]:
    """The codes for `data.missing`, and why a column whose code is a real value in another must be left out."""
    found = {name: codes_in(column, is_score=True).tolist() for name, column in numbers.items()}
    codes = {code for each in found.values() for code in each}
    real = {code: name for name, column in numbers.items() for code in codes - {*found[name]} if code in column}
    left_out = {
        name: f"its {number_label(code)} looks like a code for a missing value, but `missing` would apply to "
        f"{shortened(real[code])} too. Empty those cells, or list it under `not_missing`."
        for name in numbers
        for code in found[name]
        if code in real
    }
    return sorted(codes - real.keys()), left_out


def _confidences(numbers: dict[str, Floats], cells: dict[str, Cells], outcome: Observed) -> dict[str, str]:
    """Why each confidence in a predicted class is left out, and that class with it."""
    left_out = {}
    for name, column in numbers.items():
        if classes := class_column_of(name, column, cells, outcome):
            left_out[name] = (
                f"it looks like the confidence in the class in {shortened(classes)}. To judge the model, add a column "
                "that holds it where the event is predicted and 1 minus it elsewhere."
            )
            left_out[classes] = _A_CALL
    return left_out


def _horizon(times: Floats) -> str | None:
    """The median follow-up, rounded down to one digit. None where these can be no follow-up times."""
    times = times[~np.isnan(times)]
    if len(np.unique(times)) < 5 or times.min() < 0 or not 0 < (median := float(np.median(times))) < 1e5:
        return None
    unit = 10 ** np.floor(np.log10(median))
    return f"{median // unit * unit:g}"


def _outcome_lines(candidates: list[Candidate], outcome: Observed) -> list[str]:
    chosen, lines = candidates[0], []
    if others := [candidate.name for candidate in candidates[1:]]:
        lines.append(_comment(f"Other columns that could be the outcome: {listed(others)}.", 2))
    lines.append(f"  outcome: {_scalar(chosen.name)}")
    if chosen.is_graded:
        lines.append("  # Every grade above 0 is taken as the event.")
        if chosen.time:
            lines.append("  # List under follow_up.competing, and not here, any that only prevents the event.")
        return [*lines, f"  positive: [{', '.join(chosen.positive)}]"]
    if chosen.positive:
        rule = "This is taken for a status at the end of follow-up" if chosen.time else "The rarer value is the event"
        lines.append(_comment(f"{rule}. The non-event is {listed(outcome.negative)}.", 2))
    return [*lines, f"  positive: {_scalar(outcome.positive[0])}"]


def _columns(
    cells: dict[str, Cells], interpreter: Interpreter, outcome: Observed
) -> tuple[dict[str, Column], dict[str, str]]:
    """The columns that can be read, and what is wrong with each other one."""
    columns, faults = {}, {}
    for name in cells:
        try:
            column = interpreter.column(name, cells[name])
            if name in interpreter.merged:
                evidence = (Evidence(rows, outcome.known * 1.0, None, each) for each, rows in outcome.contrasts.items())
                refuse_unlike(name, interpreter.merged[name], *evidence)
            columns[name] = column
        except InputError as error:
            # Repairing the cells of an identifier or a giveaway would be work wasted.
            text = as_text(cells[name])
            labels = pd.Series(text.codes).where(~text.among([""])[text.codes]).astype("category")
            faults[name] = objection(name, labels, outcome, alone=False) or str(error)
    return columns, faults


def _predictors(columns: dict[str, Column], outcome: Observed) -> tuple[list[str], dict[str, str]]:
    """The columns to use, and why each other one is left out."""
    left_out = {}
    kept: set[str] = set()
    # Those with the fewest gaps go first, so that a sparse column cannot crowd out a complete one.
    for name in sorted(columns, key=lambda name: np.count_nonzero(pd.isna(columns[name]))):
        reason = objection(name, pd.Series(columns[name]), outcome, alone=len(columns) == 1)
        if reason or len(kept) == MAX_PREDICTORS:
            left_out[name] = reason or _ENOUGH
        else:
            kept.add(name)
    return [name for name in columns if name in kept], left_out


def _inputs(columns: dict[str, Column], cells: dict[str, Cells], outcome: Observed) -> list[str]:
    """The columns that a score may have been computed from, and that a later batch should resemble."""
    found = (name for name in columns if may_be_watched(name, pd.Series(columns[name]), cells[name], outcome))
    return list(islice(found, MAX_WATCHED))


def _complements(scores: list[str], columns: dict[str, Column], outcome: Observed) -> list[str]:
    """Finds the non-event's among two probabilities that add up to 1, as tidymodels and scikit-learn give them."""
    known = {name: pd.Series(columns[name])[outcome.known] for name in scores[:MAX_PREDICTORS]}
    paired = [
        name for name in known if any(np.allclose(known[name] + other, 1, atol=0.011) for other in known.values())
    ]
    return [name for name in paired if auc(known[name], outcome.event[outcome.known]) < 0.5]


def _forgone(
    columns: dict[str, Column], predictors: list[str], objections: dict[str, str], outcome: Observed
) -> dict[str, str]:
    """The reasons, with their price, for columns that are sound but for their gaps or their number. Strongest first."""
    known = {name: pd.Series(columns[name])[outcome.known] for name in (*predictors, *objections)}
    sound = [name for name, why in objections.items() if why == _ENOUGH or why.startswith("it is missing in")]
    # Many levels fit any outcome, so their AUC would flatter.
    sound = [name for name in sound if known[name].dtype != "category" or known[name].nunique() <= MAX_PROPOSED_LEVELS]
    sound = [name for name in sound if known[name].notna().any()]
    event = outcome.event[outcome.known]
    alone = {name: strength(known[name], event) for name in (*sound, *predictors)} if sound else {}
    best = max(predictors, key=lambda name: alone.get(name, 0), default=None)
    reasons = {}
    for name in sorted(sound, key=lambda name: -alone[name]):
        gaps = known[name].isna().to_numpy()
        text = f"{objections[name]} Alone{', gaps included,' if gaps.any() else ''} it has an AUC of {alone[name]:.2f}"
        is_missed = best is None or round(alone[name], 2) > round(alone[best], 2)
        if best is not None:
            than = "more than any predictor proposed: the best" if is_missed else "and the best predictor proposed"
            text += f", {than}, {shortened(best)}, has {alone[best]:.2f}"
        if is_missed and gaps.any():
            text += (
                f". The event rate is {event[gaps].mean():.0%} where it is missing and {event[~gaps].mean():.0%} "
                "elsewhere. To use it, add it to the formula, with `impute: indicator`"
            )
        reasons[name] = text + "."
    return reasons


def _lost_rows(name: str, outcome: Observed) -> Iterator[str]:
    for alert in exclusions_of(name, outcome, {}, None, False).alerts:
        yield "With this config, " + alert.text.replace("were dropped", "will be dropped").replace("moved", "moves")


def _scalar(text: str | bool) -> str:
    """JSON's strings are YAML's too, and never turn into a number or a truth value."""
    quoted_text = json.dumps(text, ensure_ascii=False)
    return "".join(sign if sign.isprintable() else f"\\U{ord(sign):08x}" for sign in quoted_text)


def _comment(text: str, indent: int) -> str:
    return " " * indent + "# " + _printable(text)


def _printable(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text)
