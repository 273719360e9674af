"""The workflow's rules in layers from left to right. The SVG is plain text, so the HTML needs no plotting library."""

from collections import defaultdict
from graphlib import TopologicalSorter
from html import escape
from itertools import accumulate, pairwise
from statistics import fmean

from fitreport import words
from fitreport.report import lettering

KEY = "workflow"
WIDTH, BOX_HEIGHT, ARROW, GAP = 432, 11, 13, 5
TYPE, PADDING = 6.6, 5
"""Sizes are in points."""

Graph = dict[str, list[str]]
"""Each rule, with those whose outputs it reads."""
Node = tuple[str, int]
"""A rule and a layer. In a layer after the rule's own, it is a place kept clear for the rule's arrows."""


def reduced(graph: Graph) -> Graph:
    """In running order, and without the arrows that a longer path implies."""
    ancestors: dict[str, set[str]] = {}
    direct: Graph = {}
    for rule in TopologicalSorter({rule: sorted(graph[rule]) for rule in sorted(graph)}).static_order():
        parents = set(graph.get(rule, ()))
        implied = {each for parent in parents for each in ancestors[parent]}
        ancestors[rule], direct[rule] = parents | implied, sorted(parents - implied)
    return direct


def alt_text(graph: Graph) -> str:
    steps = (
        f"{rule} follows {words.listed(parents)}" if parents else f"{rule} needs no other rule"
        for rule, parents in reduced(graph).items()
    )
    return f"The workflow's rules: {'; '.join(steps)}."


def to_svg(graph: Graph) -> str:
    direct, depth = reduced(graph), dict[str, int]()
    for rule, parents in direct.items():
        depth[rule] = max((depth[parent] + 1 for parent in parents), default=0)
    before: dict[Node, set[Node]] = {(rule, depth[rule]): set() for rule in direct}
    for rule, parents in direct.items():
        for parent in parents:
            path = [*((parent, layer) for layer in range(depth[parent], depth[rule])), (rule, depth[rule])]
            for start, end in pairwise(path):
                before.setdefault(end, set()).add(start)
    heights = {(rule, layer): BOX_HEIGHT if layer == depth[rule] else 0 for rule, layer in before}
    y = _positions(before, heights)
    widths = [0.0] * (max(depth.values()) + 1)
    for rule, layer in depth.items():
        widths[layer] = max(widths[layer], TYPE * lettering.width(rule) + PADDING)
    lefts = list(accumulate((each + ARROW for each in widths), initial=0.0))
    length = lefts[-1] - ARROW
    width, height = max(WIDTH, length + 2), 2 * max(map(abs, y.values())) + BOX_HEIGHT + 2
    arrows = (
        _arrow(y[start], y[end], lefts[end[1]], None if heights[end] else widths[end[1]])
        for end in before
        for start in sorted(before[end])
    )
    boxes = (_box(rule, lefts[layer], y[rule, layer], widths[layer]) for rule, layer in depth.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}pt" height="{height:.0f}pt" '
        f'viewBox="{(length - width) / 2:.0f} {-height / 2:.1f} {width:.0f} {height:.0f}">'
        f"{''.join(arrows)}{''.join(boxes)}</svg>"
    )


def _positions(before: dict[Node, set[Node]], heights: dict[Node, int]) -> dict[Node, float]:
    """Each layer is centred on 0, and ordered by the mean position of what feeds each node: few arrows then cross."""
    layers: dict[int, list[Node]] = defaultdict(list)
    for node in before:
        layers[node[1]].append(node)
    y: dict[Node, float] = {}
    for _, nodes in sorted(layers.items()):
        nodes.sort(key=lambda node: (fmean([y[each] for each in before[node]] or [0]), node))
        top = -(sum(heights[node] + GAP for node in nodes) - GAP) / 2
        for node in nodes:
            y[node] = top + heights[node] / 2
            top += heights[node] + GAP
    return y


def _arrow(start: float, end: float, right: float, onward: float | None) -> str:
    """It ends in a head at `right`, or else runs `onward` through the layer that begins there."""
    left = right - ARROW
    middle = (left + right - 3) / 2
    tail = "h3m-2.5 -1.5l2.5 1.5l-2.5 1.5" if onward is None else f"h{onward + 3:.1f}"
    return (
        f'<path d="M{left:.1f} {start:.1f}C{middle:.1f} {start:.1f} {middle:.1f} {end:.1f} {right - 3:.1f} {end:.1f}'
        f'{tail}" fill="none" stroke="#5f6a75" stroke-width="0.5"/>'
    )


def _box(rule: str, left: float, y: float, width: float) -> str:
    return (
        f'<rect x="{left:.1f}" y="{y - BOX_HEIGHT / 2:.1f}" width="{width:.1f}" height="{BOX_HEIGHT}" rx="2.5" '
        'fill="#eaf1f8" stroke="#17558b" stroke-width="0.6"/>'
        f'<text x="{left + width / 2:.1f}" y="{y + 2.3:.1f}" text-anchor="middle" '
        f'font-family="DejaVu Sans, sans-serif" font-size="{TYPE}" fill="#1d252d">{escape(rule)}</text>'
    )
