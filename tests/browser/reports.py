"""The kinds of run that the explorer must get right, and ways to read what it shows."""

import json
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import timed
from report.pages import drawn, render, rows, settings
from three_classes import class_config, class_rows

from fitreport.report.view import View
from fitreport.stages import declarations as declared

AWKWARD_NAME = "</script><b id='loose'>&amp; <!-- " + "long" * 20
AWKWARD_CURRENCY = "</script><i>kr"


def _frame():
    frame, random = rows(), np.random.default_rng(3)
    return frame.assign(
        # Rounded, so that scores fall on thresholds and `positive_when` matters.
        s=frame.s.round(2),
        points=(20 - 15 * frame.x).round(),
        useless=0.3,
        w=random.uniform(0.5, 3, len(frame)).round(3),
        amount=random.uniform(5, 4000, len(frame)).round(2),
        held=np.arange(len(frame)) % 3 == 0,
    )


def _data(**more):
    return {"path": "rows.csv", "outcome": "y", **more}


def _table(text):
    """Python's own parser reads the numbers, because a threshold must come back to its last digit."""
    exact = dict.fromkeys(("threshold", "estimate", "lower", "upper"), lambda cell: float(cell or "nan"))
    return pd.read_csv(StringIO(text), converters=exact)


FRAME = _frame()
FIT, PROBABILITY, POINTS = {"formula": "x"}, {"score": "s"}, {"score": "points", "direction": "lower"}
COSTS = {"false_positive": 5, "false_negative": 12.5, "currency": "$"}
BRIEF = {"sections": ["threshold"]}
# fmt: off
KINDS = {name: (config, FRAME) for name, config in {
    "fitted": settings({"m": FIT}, costs=COSTS, threshold=0.425),
    "several": settings(
        {AWKWARD_NAME: PROBABILITY, "points": POINTS, "raw": {"score": "x"}, "useless": {"score": "useless"}},
        positive_when="at_or_above", costs=COSTS | {"currency": AWKWARD_CURRENCY, "prevalence": 0.05}, profile="fraud",
    ),
    "weighted": settings(
        {"m": PROBABILITY}, data=_data(weights={"column": "w", "kind": "sampling"}), profile="clinical",
        costs={"false_positive": 40, "false_negative": "amount"}, report=BRIEF,
    ),
    "holdout": settings(
        {"m": FIT, "points": POINTS}, data=_data(holdout={"column": "held", "value": True}), costs=COSTS,
        threshold={"sensitivity": 0.9}, report=BRIEF,
    ),
    "bare": settings({"m": PROBABILITY}, replicates=0, report=BRIEF),
    "binned": settings({"m": PROBABILITY, "raw": {"score": "x"}}, replicates=0, bin_rows=True, report=BRIEF),
}.items()}
# fmt: on
RISK = 1 / (1 + np.exp(np.random.default_rng(4).normal(4.5, 1.3, 6000)))
RARE = pd.DataFrame({"s": RISK, "y": np.random.default_rng(5).random(6000) < RISK, "poor": RISK[::-1]})
KINDS["rare"] = settings({"poor": {"score": "poor"}, "m": PROBABILITY}, replicates=0, report=BRIEF), RARE
KINDS["classes"] = class_config(), class_rows(300)
KINDS["cox"] = timed.config(timed.cox()), timed.follow_up()
KINDS["pending"] = settings(replicates=0), FRAME.assign(y=None)
POINTS_SCORED = pd.DataFrame({"y": RARE.y, "points": (480 - 35 * np.log(RISK)).round()})
KINDS["scorecard"] = settings({"points": POINTS}, replicates=0, bin_rows="report", report=BRIEF), POINTS_SCORED


@dataclass(frozen=True)
class Report:
    path: Path
    view: View
    measures: pd.DataFrame
    sweep: pd.DataFrame

    @classmethod
    def of(cls, workflow, config, frame, with_figures):
        folder, checked = workflow(config, frame, "sharing")
        findings, files = folder.load(declared.SHOWN), folder.load(declared.FILES)
        path = folder.root / "report.html"
        # Drawing takes most of a run's time, and the explorer has charts of its own.
        markup = drawn(findings, checked) if with_figures else render(findings, checked)
        path.write_text(markup, encoding="utf-8")
        tables = (_table(files[name]) if name in files else pd.DataFrame() for name in ("measures.csv", "sweep.csv"))
        return cls(path, View(findings, checked), *tables)


READ = """() => {
  const all = (selector) => [...document.querySelectorAll(`#explorer ${selector}`)];
  const text = (selector) => all(selector)[0].textContent;
  const rows = (read) => Object.fromEntries(all("[data-measure]").map((row) => [row.dataset.measure, read(row)]));
  const noteOf = (mark) => all("#explorer-notes sup").find((sup) => sup.textContent === mark)?.nextSibling.textContent;
  return {
    name: text("#explorer-rule b"),
    rule: text("#explorer-rule"),
    message: text("#explorer-message"),
    heading: text("#explorer-interval"),
    cells: Object.fromEntries(all("[data-cell]").map((cell) => [cell.dataset.cell, cell.textContent])),
    values: rows((row) => row.cells[1].textContent),
    intervals: rows((row) => row.querySelector("span").textContent),
    notes: rows((row) => noteOf(row.querySelector("sup").textContent)?.trim() ?? ""),
    current: all("button[aria-current=true]").map((button) => button.value),
    markers: all(".marker").map((dot) => (dot.style.display ? null : [dot.cx.baseVal.value, dot.cy.baseVal.value])),
  };
}"""

# WCAG 2's ratio for each piece of visible text, against the nearest background that is painted.
CONTRASTS = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * linear(channels(colour)[i] / 255), 0);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour)[3] === 0 ? behind(node.parentElement) : colour;
  };
  const ratio = (node, colour) => {
    const [dark, light] = [colour, behind(node)].map(luminance).sort((a, b) => a - b);
    return [(light + 0.05) / (dark + 0.05), node.outerHTML.slice(0, 80)];
  };
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const hasText = (node) => node.matches("input, select") || [...node.childNodes].some((each) => each.data?.trim());
  const paint = (node, property) => ratio(node, getComputedStyle(node)[property]);
  return {
    text: visible("body *").filter(hasText).map((node) => paint(node, node instanceof SVGElement ? "fill" : "color")),
    shapes: [
      ...visible("#explorer :is(.line, .axis, circle.ring)").map((node) => paint(node, "stroke")),
      ...visible("#explorer :is(label input, select)").map((node) => paint(node, "borderTopColor")),
    ],
  };
}"""

UNFOLD = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"

# Words in tables that lie on two lines. Only one too long for any column may.
BROKEN_WORDS = """() => [...document.querySelectorAll("th, td")].flatMap((cell) => {
  const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), range = new Range(), broken = [];
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/(?<![^ \u00a0])\\p{L}{2,20}(?![^ \u00a0.,?])/gu)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
})"""

# Tables that scroll sideways, or in which a cell's text runs over its neighbour.
OUT_OF_SIGHT = """() => [...document.querySelectorAll(".table")]
  .filter((table) => [...table.querySelectorAll(".scroll, th, td")].some((b) => b.scrollWidth > b.clientWidth + 1))
  .map((table) => table.querySelector(".caption").textContent.slice(0, 50))"""

# Gives each link and control the focus in turn, and lists those that are then covered or outside the window.
HIDDEN_FOCUS = """() => [...document.querySelectorAll("a[href], button:enabled, input, select, summary")]
  .filter((node) => node.checkVisibility())
  .filter((node) => {
    node.focus({ focusVisible: true });
    return [...node.getClientRects()].some(({ left, right, top, bottom }) =>
      [left + 2, right - 2].some((x) => !node.contains(document.elementFromPoint(x, (top + bottom) / 2))));
  })
  .map((node) => node.outerHTML.slice(0, 80))"""


def shown(page):
    return page.evaluate(READ)


def every_stop(page):
    """What is shown at each step of the slider."""
    # As one string, since Playwright is slow to carry many small values across.
    text = page.evaluate(
        f"""() => {{
          const slider = document.getElementById("explorer-slider");
          return JSON.stringify(Array.from({{ length: Number(slider.max) + 1 }}, (_, stop) => {{
            slider.value = stop;
            slider.dispatchEvent(new Event("input"));
            return ({READ})();
          }}));
        }}"""
    )
    return json.loads(text)


def each_model(page, report):
    for model in report.view.models:
        if not model.alone:
            page.select_option("#explorer-model", index=model.position)
        yield model


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def type_threshold(page, text):
    page.fill("#explorer-typed", text)
    page.press("#explorer-typed", "Enter")
    return shown(page)


def type_costs(page, false_alarm, miss):
    page.fill("#explorer-alarm", false_alarm)
    page.fill("#explorer-miss", miss)
    return shown(page)
