"""A report with the user's own files, through the real commands: what runs again, and what outlives the originals."""

import json
import shutil

import yaml
from pypdf import PdfReader
from samples import COINS
from shortcuts import blank_figures, blank_pdf, without_snakemake

from fitreport import artifacts
from fitreport.cli import main
from fitreport.runner.analysis import Analysis
from fitreport.runner.launch import Options, launch

FILES = {
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"/>',
    "house.css": "h1 { color: teal }",
    "top.html": "<h1>First words</h1>",
}


def test_own_files_only_render_and_the_results_need_them_no_more(tmp_path, capsys):
    brand, out, path = tmp_path / "brand", tmp_path / "out", tmp_path / "c.yaml"
    for name, text in FILES.items():
        artifacts.write(brand / name, text)
    COINS.to_csv(tmp_path / "coins.csv", index=False)
    report = {"sections": ["provenance"], "logo": "brand/logo.svg", "css": str(brand / "house.css")}
    config = {
        "data": {"path": "coins.csv"},
        "models": {"m": {"formula": "head ~ trial"}},
        "bootstrap": {"replicates": 0},
        "lack_of_fit": False,
        "history": "history",
        "report": report | {"partials": {"header": "brand/top.html"}},
    }
    path.write_text(yaml.safe_dump(config))
    with without_snakemake(), blank_figures(), blank_pdf():
        launch(Analysis.load(path), out, Options(quiet=True))

    (brand / "top.html").write_text("<h1>Second words</h1>")
    config["report"] |= {"paper": "Letter", "notes": {"summary": "Mine."}}
    del config["report"]["logo"]
    path.write_text(yaml.safe_dump(config))
    assert launch(Analysis.load(path), out, Options(quiet=True)).stages == ["html", "pdf", "publish"]
    assert len(list((tmp_path / "history").iterdir())) == 1
    assert not (out / "inputs/report/logo.svg").exists()
    manifest, page = json.loads((out / "manifest.json").read_text()), (out / "report.html").read_text()
    assert manifest["inputs"]["partial-header"]["sha256"] == artifacts.sha256(brand / "top.html")
    assert artifacts.sha256(out / "figures/captions.csv") in page
    assert not [
        name for name in ("manifest.json", *manifest["outputs"]) if bytes(tmp_path) in (out / name).read_bytes()
    ]

    (brand / "top.html").write_text("\n{{ 1 // 0 }}")
    with without_snakemake(), blank_figures():
        assert main(["run", str(path), "--out", str(out), "--quiet"]) == 2
    assert capsys.readouterr().err.startswith("fitreport: brand/top.html, line 2: ")
    assert (out / "report.html").read_text() == page

    shutil.rmtree(brand)
    # No other test recomputes through Snakemake itself, so keep this outside `without_snakemake`.
    assert main(["verify", str(out), "--recompute"]) == 0
    with blank_figures():
        assert main(["export", str(out), str(tmp_path / "shared")]) == 0
    assert main(["verify", str(tmp_path / "shared")]) == 0
    assert "Second words" in PdfReader(tmp_path / "shared/report.pdf").pages[0].extract_text()
    assert FILES["house.css"] in (tmp_path / "shared/report.html").read_text()
