"""A reader with a calculator, who has only the printed report. Nothing here imports the package."""

import math
import re
from html import unescape
from statistics import NormalDist

FUNCTIONS = {
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "log1p", "sqrt")},
    "max": max, "pmin": min, "Φ": NormalDist().cdf, "arctan": math.atan, "π": math.pi, "c": lambda *each: each,
    "ifelse": lambda test, yes, no: yes if test else no, "factor": lambda x: x,
    "match": lambda x, among: among.index(x) + 1,
}  # fmt: skip


class Level(str):
    """A reader takes the level “2” for the number 2."""

    def __eq__(self, other):
        return str(self) == (other if isinstance(other, str) else f"{other:g}")

    __hash__ = str.__hash__


def text_of(markup):
    return unescape(re.sub(r"<[^>]+>", "", markup)).replace("\xa0", " ").strip()


def tables_in(markup):
    """Each table as its rows of cells, the titles first. A long name has a row of its own above its figures."""
    found = []
    for table in re.findall(r"<table.*?</table>", markup, re.S):
        rows, name = [], ""
        for row in re.findall(r"<tr.*?</tr>", table, re.S):
            cells = [text_of(cell) for cell in re.findall(r"<t[hd][ >].*?</t[hd]>", row, re.S)]
            if 'class="banner' in row:
                name = cells[0]
            else:
                rows.append([cells[0] or name, *cells[1:]])
        found.append(rows)
    return found


def section_of(page, key):
    return re.search(rf'<section[^>]* id="{key}".*?</section>', page, re.S)[0]


def value_of(text, values):
    text = re.sub(r"`([^`]+)`", r"values['\1']", text.replace("[", "(").replace("]", ")"))
    text = re.sub(r" = “(.*?)”", r" == Level('\1')", text)
    for sign, python in {"−": "-", "×": "*", "^": "**", "≤": "<="}.items():
        text = text.replace(sign, python)
    return eval(text, {**FUNCTIONS, **values, "values": values, "Level": Level})


def score(markup, patient):
    """Every quantity that the steps define, for a patient whose missing values are None."""
    tables = {rows[0][0]: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for rows in tables_in(markup)}
    values = dict(patient) | {f"missing({name})": float(value is None) for name, value in patient.items()}
    for row in (row for row in tables.get("Name", ()) if patient[row["Name"].strip("`")] is None):
        values[row["Name"].strip("`")] = _filled(row["If missing"], values)
    for row in tables["Term"]:
        term = 1 if row["Term"] == "Constant" else value_of(row["Term"], values)
        for title in list(row)[1:]:
            symbol = title.split()[-1]
            values[symbol] = values.get(symbol, 0) + term * value_of(row[title], {})
    title = next((title for title in tables if title.startswith(("Stratum", "Step"))), None)
    constants = [
        {key: value_of(cell, {}) for key, cell in row.items() if key != title}
        for row in tables.get(title, ())
        if value_of(re.sub(r"^All$|\s*\d+$", "", row[title]) or "1", values)
    ]
    steps = text_of(re.search(r"<pre.*?</pre>", markup, re.S)[0]).splitlines()
    values |= constants[0] if constants else {}
    for step in steps:
        if step.startswith("for "):
            for constant in constants:
                values |= constant
                for inner in (each for each in steps if each.startswith(" ")):
                    _assign(inner, values)
        elif not step.startswith(" "):
            _assign(step, values)
    return values


def _assign(step, values):
    name, expression = step.strip().split(" = ")
    values[name] = value_of(expression, values)


def _filled(text, values):
    if ":=" not in text:
        return text.strip("“”") if text.startswith("“") else value_of(text, {})
    text, _, limits = text.partition("; kept within ")
    scores = {name: value_of(sum_, values) for name, sum_ in (each.split(" := ") for each in text.split("; "))}
    if not limits:
        return re.search("“(.*)”", max(scores, key=scores.get))[1]
    low, high = (value_of(end, {}) for end in limits.split(" to "))
    return min(max(*scores.values(), low), high)
