import pytest

from browser.reports import CONTRASTS, READ

pytestmark = pytest.mark.xdist_group("browser")

READY = """async () => {
  while (!document.querySelector("#explorer-rule b")) await new Promise((wake) => setTimeout(wake, 20));
}"""


def test_the_page_is_legible_fits_the_screen_and_its_explorer_works(report, firefox):
    run = report("fitted")
    for width in (1280, 375):
        firefox.visit(run.path, width)
        firefox.call(READY)
        assert firefox.call("() => document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
        assert firefox.call("() => [...document.images].every((image) => image.naturalWidth > 0)")
        assert min(firefox.call(CONTRASTS)["text"])[0] >= 4.5
        firefox.call("() => document.querySelector('button[value=min_cost]').click()")
        cells = firefox.call(READ)["cells"]
        assert cells == {name: f"{run.view.lead.value(name, 'min_cost'):.0f}" for name in cells}
        assert len(cells) == 4
