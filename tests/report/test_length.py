"""What is printed, and what only the HTML has."""

import re
from datetime import UTC, datetime
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import yaml
from pypdf import PdfReader
from report.pages import MANIFEST, drawn, render, rows, settings, words

from fitreport.config.schema import Report
from fitreport.report import topics
from fitreport.report.renderers import pdf
from fitreport.report.view import View
from fitreport.resources import CONFIGS


@pytest.fixture(scope="module")
def coin(analyse):
    config = yaml.safe_load((CONFIGS / "config.yaml").read_text()) | {"bootstrap": {"replicates": 40}}
    return analyse(config, pd.read_csv(CONFIGS / "coinflips.csv"))


def sections(findings, config, **changes):
    return {each.key: each for each in topics.build(View(findings, config.model_copy(update=changes)), MANIFEST)}


def leads(blocks):
    return {block.lead for block in blocks if block.kind == "paragraph"}


def test_the_coin_example_has_at_most_ten_pages_with_provenance_on_the_last(coin):
    pages = PdfReader(BytesIO(pdf.to_pdf(drawn(*coin), {}, datetime(2024, 5, 1, tzinfo=UTC)))).pages
    assert len(pages) <= 10
    last = pages[-1].extract_text()
    assert "Made on 2024-05-01" in last
    assert "SHA-256 of the inputs" in last


def test_folded_tables_are_numbered_apart_and_the_printed_ones_have_no_gap(coin):
    markup = render(*coin)
    printed = pdf.HTML_ONLY.sub("", markup)
    numbers = re.findall(r'class="caption" id="table-(\w+)"', printed)
    assert numbers == [str(each + 1) for each in range(len(numbers))]
    for text in ("Table S1.", "Reference tables", "SHA-256 of the outputs"):
        assert text in words(markup)
        assert text not in words(printed)


def test_the_printed_glossary_has_only_the_measures_that_are_printed(coin):
    glossary = sections(*coin)["glossary"]
    assert {"AUC", "Sensitivity", "Corrected"} <= leads(glossary.blocks)
    assert "Diagnostic odds ratio" in leads(glossary.details) - leads(glossary.blocks)


def test_listing_the_sections_prints_all_that_the_html_folds(coin):
    usual = sections(*coin)
    listed = sections(*coin, report=Report(sections=list(usual)))
    assert not any(each.details for each in listed.values())
    assert {key: len(each.blocks) for key, each in listed.items()} == {
        key: len(each.blocks) + len(each.details) for key, each in usual.items()
    }


def test_a_section_that_does_not_fit_keeps_its_finding(coin, monkeypatch):
    whole = sections(*coin)["calibration"]
    monkeypatch.setattr(topics, "MOST_PAGES", 0)
    cut = sections(*coin)["calibration"]
    assert cut.blocks == whole.blocks[:1]
    assert cut.details == (*whole.blocks[1:], *whole.details)


def test_a_note_brings_its_section_into_print(coin):
    assert not sections(*coin)["equation"].blocks
    assert sections(*coin, report=Report(notes={"equation": "Checked."}))["equation"].blocks


def test_the_clinical_profile_prints_what_a_paper_needs(coin):
    found = sections(*coin, profile="clinical")
    for key in ("data", "equation", "methods", "tripod"):
        assert found[key].blocks
        assert not found[key].details


def test_a_batch_with_no_outcomes_has_a_glossary(analyse):
    assert "Flag rate" in leads(sections(*analyse(settings(threshold=0.5), rows().assign(y=np.nan)))["glossary"].blocks)


def test_a_huge_sweep_is_not_attached_but_the_measures_always_are():
    files = dict.fromkeys(("sweep.csv", "measures.csv"), b"0" * 1_000_001) | {"comparisons.csv": b"0"}
    document = PdfReader(BytesIO(pdf.to_pdf("<p>text</p>", files, datetime(2024, 5, 1, tzinfo=UTC))))
    assert set(document.attachments) == {"measures.csv", "comparisons.csv"}
