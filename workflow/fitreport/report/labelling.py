"""Puts the config's `labels` in place of the columns' names, in the findings that a report is written from.

Every table, figure and sentence then has them with no code of its own. Formulas, remedies and advice on the config
keep the names, as they are there to be typed.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import Any

from fitreport.config.schema import Config
from fitreport.data.cohort import ColumnSummary, MissingInColumn, MissingValues
from fitreport.evaluation.lack_of_fit.alerts import FAULTS
from fitreport.evaluation.lack_of_fit.records import Axis, Finding
from fitreport.evaluation.questions.fit import KINDS
from fitreport.formula.names import plain, quoted
from fitreport.models.summary import PenaltyPath
from fitreport.monitoring.monitor import Findings

NAMES = ("column", "columns", "outcome", "predictor", "cluster_column", "trials", "inputs")
TERMS = ("term", "along", "terms_kept", "term_parts")
GROUPS = ("group", "reference")
SENTENCES = (
    "text",
    "without_rows",
    "reason",
    "cause",
    "note",
    "rule",
    "account",
    "method",
    "phrase",
    "description",
    "dropped",
)
"""The fields of any record that hold columns' names, a formula's terms, `column=value`, and prose."""
UNQUOTED = ("differs by {} beyond", "slopes differ by {},", "for {}=", "in {}=", "missing value in {}")
"""The phrases in which the findings name a column with no quotes."""
LITERAL = r"""\[[^\]]*\]|'[^']*'|"[^"]*\""""
"""In a term: a level, or text that a column is compared with."""


@dataclass(frozen=True)
class Labels:
    given: dict[str, str]
    columns: frozenset[str]
    """The names that the run knows, as the file spells them."""
    other_meanings: frozenset[str]
    """The names of models, levels and classes, which a sentence may quote too."""
    faults: tuple[Finding, ...] = ()
    """Those of the search for lack of fit, whose sentences name terms without quotes."""

    @classmethod
    def of(cls, findings: Findings, config: Config) -> "Labels":
        data, groups = findings.data, findings.groups
        columns = {data.outcome, *(each.name for each in data.columns), *(each.column for each in groups)}
        others = {*config.models, *data.positive, *data.negative, *data.class_cases, *(each.label for each in groups)}
        others |= {level for each in data.columns for level in each.sizes}
        faults = tuple(each for model in findings.judged if model.lack_of_fit for each in model.lack_of_fit.findings)
        return cls(config.labels or {}, frozenset(columns), frozenset(others), faults)

    def name(self, column: str) -> str:
        """As elsewhere, the config may differ from the file in letter case and spacing."""
        return self.given.get(column) or self._loosely.get(plain(column), column)

    def term(self, text: str) -> str:
        return self._in_term.sub(lambda found: self._spellings.get(found[0], found[0]), text)

    def group(self, text: str) -> str:
        cuts = (place for place, letter in enumerate(text) if letter == "=")
        return next((label + text[at:] for at in cuts if (label := self.name(text[:at])) != text[:at]), text)

    def sentence(self, text: str) -> str:
        """Only a name in quotes is surely one, and a sentence with a config key tells what to type."""
        known = "|".join(map(re.escape, sorted(self._phrases, key=len, reverse=True)))
        text = re.sub(rf"(?:{known})(?:(?<==)|(?!\w))", lambda found: self._phrases[found[0]], text)
        parts = re.split(r"(?<=[.?!] )", text)
        return "".join(
            part if "`" in part else re.sub(r"“([^“”]+)”|(?<!\w)'([^']+)'", self._quoted, part) for part in parts
        )

    def _quoted(self, found: re.Match[str]) -> str:
        text = found[1] or found[2]
        label = (
            text if text in self.other_meanings else self.term(text) if text in self._spellings else self.group(text)
        )
        return found[0] if label == text else f"“{label}”"

    @cached_property
    def _phrases(self) -> dict[str, str]:
        named = ((words[each.test.test], each.along) for each in self.faults if each.along for words in (FAULTS, KINDS))
        found = {text.format(*along): text.format(*map(self.term, along)) for text, along in named if "{0}" in text}
        return found | {text.format(name): text.format(self.name(name)) for name in self.columns for text in UNQUOTED}

    @cached_property
    def _loosely(self) -> dict[str, str]:
        return {plain(key): label for key, label in self.given.items() if key not in self.columns}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Every column is here, so that a labelled name is not found inside a longer one."""
        names = {name: self.name(name) for name in (*self.columns, *self.given)}
        return names | {quoted(name): label for name, label in names.items() if label != name}

    @cached_property
    def _in_term(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True)))
        return re.compile(rf"(?<![\w.])(?:{names})(?![\w.(]|=[^=])|{LITERAL}")


def labelled(findings: Findings, config: Config) -> Findings:
    if not config.labels:
        return findings
    labels = Labels.of(findings, config)
    kinds = {NAMES: labels.name, TERMS: labels.term, GROUPS: labels.group, SENTENCES: labels.sentence}
    by_field: dict[str, Callable[[str], str]] = {name: rule for names, rule in kinds.items() for name in names}
    own: dict[type, dict[str, Callable[[str], str]]] = {
        ColumnSummary: {"name": labels.name},
        MissingInColumn: {"name": labels.name},
        Axis: {"name": labels.term},
        PenaltyPath: {"names": labels.term},
        MissingValues: {"patterns": labels.name},
    }

    def changes(record: Any) -> Iterable[tuple[str, Any]]:
        rules = by_field | own.get(type(record), {})
        if getattr(record, "kind", "") == "predictor":
            rules["name"] = labels.name
        return ((each.name, walk(getattr(record, each.name), rules.get(each.name))) for each in fields(record))

    def walk(value: Any, rule: Callable[[str], str] | None) -> Any:
        if type(value) is str:
            return rule(value) if rule and value else value
        if type(value) in (tuple, list):
            return type(value)(walk(each, rule) for each in value)
        if isinstance(value, dict):
            return {walk(key, rule): walk(each, rule) for key, each in value.items()}
        return replace(value, **dict(changes(value))) if is_dataclass(value) and not isinstance(value, type) else value

    data = replace(findings.data, outcome_type=findings.data.outcome_type.with_labels(labels.name))
    return walk(replace(findings, data=data), None)
