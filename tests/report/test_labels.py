"""Text in figures stays legible: ticks, labels that choose their place, and shortened names."""

from itertools import pairwise

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from report.pages import rows, settings

from fitreport.report.drawing import canvas, marks, ticks
from fitreport.report.renderers import svg
from fitreport.report.topics.subgroups import section as subgroups_section
from fitreport.report.topics.subgroups import splits
from fitreport.report.view import View


@pytest.fixture
def axes():
    with svg.style():
        yield canvas.panel("", "", "")


def measured(axes, texts):
    """Where matplotlib really puts the texts, which the product only estimates."""
    svg.to_svg(axes)
    FigureCanvasAgg(axes.figure).draw()
    return [text.get_window_extent() for text in texts()]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([-1e-17, 0.1 + 0.2, 0.6], ["0", "0.3", "0.6"]),
        ([0, 5e6, 1e7], ["0", "5M", "10M"]),
        ([0, 1e10, 2e10], ["0", "10bn", "20bn"]),
        ([0, 1e-13, 2e-13], ["0", "1e−13", "2e−13"]),
        ([999_998_000, 1_000_002_000], ["999,998,000", "1,000,002,000"]),
    ],
)
def test_ticks_are_short_and_lose_no_digit(values, expected):
    assert ticks.Brief().format_ticks(values) == expected


def test_long_ticks_clear_each_other_and_the_edge(axes):
    axes.set_xlim(1e9 - 4000, 1e9 + 4000)
    found = measured(axes, axes.get_xticklabels)
    assert len(found) >= 2
    assert all(left.x1 < right.x0 for left, right in pairwise(found))
    assert found[-1].x1 <= axes.figure.bbox.x1


def test_labels_avoid_each_other_and_a_curve_that_is_drawn_later(axes):
    axes.set(xlim=(0, 1), ylim=(0, 1))
    marks.level(axes, 0.93, "flag none")
    marks.upright(axes, 0.98, "in use: 0.98", at_top=True)
    (curve,) = axes.plot([0.6, 1], [0.96, 0.96])
    first, second = measured(axes, lambda: axes.texts)
    path = curve.get_transform().transform_path(curve.get_path())
    assert not first.overlaps(second)
    assert not any(path.intersects_bbox(box, filled=False) for box in (first, second))


@pytest.mark.parametrize("stem", ["gradient boosting with monotone constraints, version ", "W" * 50])
def test_shortened_names_fit_and_still_differ(axes, stem):
    names = [canvas.short(f"{stem}{number}", 20) for number in (1, 2)]
    assert names[0] != names[1]
    axes.text(0, 0, names[0], size=10)
    assert measured(axes, lambda: axes.texts)[0].width * 72 / axes.figure.dpi <= 20 * 6.2


def test_a_single_period_has_its_table_and_no_plot(analyse):
    config = settings(replicates=0)
    config["data"] |= {"time": "day", "period": "year"}
    view = View(*analyse(config, rows().assign(day=["2024-03-15", "2024-04-20"] * 60)))
    assert [block.kind for block in subgroups_section.build(view).blocks] == ["paragraph", "table"]


def test_a_tall_forest_plot_is_cut_into_even_panels_that_keep_every_group(analyse):
    frame = rows(300).assign(region=[f"r{number % 30}" for number in range(300)])
    view = View(*analyse(settings(replicates=0, subgroups=["region"]), frame))
    (split,) = splits.splits(view)
    first, second = splits.parts(view, split)
    assert (len(first.groups), first.groups + second.groups) == (15, split.groups)
    assert first.key != second.key


@pytest.mark.parametrize(("score", "is_drawn"), [("s", True), ("x", False)])
def test_a_forest_plot_of_probabilities_shows_observed_over_expected(analyse, score, is_drawn):
    config = settings({"m": {"score": score}}, replicates=0, subgroups=["site"])
    view = View(*analyse(config, rows().assign(site=["a", "b"] * 60)))
    with svg.style():
        assert ("O/E ratio" in svg.to_svg(svg.paintings(view)["groups-1"]())) == is_drawn


def test_a_reversed_axis_keeps_its_ticks(axes):
    axes.set(xlim=(1, 0), xticks=[0.2, 0.5, 0.8])
    ticks.thin(axes, 7)
    assert list(axes.get_xticks()) == [0.2, 0.5, 0.8]
