"""The browser holds a page to its policy, where a partial gets past the checks made on loading it."""

import pytest
from report.pages import rows, settings

pytestmark = pytest.mark.xdist_group("browser")

HEADER = """
<img id="outside" {{ "src" }}="beside.svg" onerror="document.title = 'handler ran'">
<img id="inside" src="{{ logo }}">
<{{ "script" }}>document.title = "script ran"</script>
<style>@import "beside.css";</style>
<h1>Mine</h1>
"""


@pytest.mark.usefixtures("undrawn")
def test_a_partial_loads_no_file_and_runs_no_script_while_ours_still_run(workflow, chromium, tmp_path):
    files = {
        "beside.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
        "beside.css": "h1 { display: none }",
        "header.html": HEADER,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    report = {"logo": str(tmp_path / "beside.svg"), "partials": {"header": str(tmp_path / "header.html")}}
    folder, _ = workflow(settings(replicates=0, title="Untouched", report=report), rows(), last="html")
    (tmp_path / "report.html").write_bytes(folder.read("report/report.html"))
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("#explorer")
        widths = [page.locator(name).evaluate("image => image.naturalWidth") for name in ("#inside", "#outside")]
        assert (widths, page.title(), page.locator("h1").is_visible()) == ([7, 0], "Untouched", True)
