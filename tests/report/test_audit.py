"""The provenance, the sign-off, and what `bin_rows` holds back."""

from dataclasses import replace

import numpy as np
import pytest
from report.pages import MANIFEST, page, render, rows, settings, words

from fitreport.report import privacy
from fitreport.report.topics.model import figures as model_figures
from fitreport.report.view import View

RULES = {"ingest": [], "fit": ["ingest"], "costs": ["ingest"], "roc": ["fit"], "tables": ["ingest", "roc", "costs"]}


def test_the_appendix_gives_the_record_and_the_limits_of_hashes(analyse):
    findings, config = analyse(settings(replicates=0), rows())
    known = {"platform": "Linux x86_64", "source_revision": "abc123", "source_sha256": "5" * 64}
    manifest = replace(MANIFEST, workflow=RULES, exported_from="e" * 64, **known)
    markup = render(findings, config, manifest=manifest)
    for fact in (*known.values(), "e" * 64, "not someone who also rewrites the manifest"):
        assert fact in words(markup)
    rules = "ingest needs no other rule costs follows ingest fit follows ingest roc follows fit"
    assert f"{rules} tables follows costs, ingest and roc" in words(markup)
    assert "Sign-off" not in markup


def test_the_sign_off_has_lines_for_each_role_and_keeps_text_as_text(analyse):
    audit = {"owner": "<i>Risk</i>", "limits_of_use": "Adults only", "signatures": ["Validator", "<i>Head"]}
    markup = render(*analyse(settings(replicates=0, audit=audit), rows()))
    assert (
        "Sign-off Owner. <i>Risk</i> Limits of use. Adults only "
        "Validator Name Signature Date <i>Head Name Signature Date To sign electronically"
    ) in words(markup)
    assert "<i>" not in markup


@pytest.fixture(scope="module")
def with_outlier():
    frame = rows().assign(site="town")
    frame.loc[0, ["x", "s", "site"]] = 9.876, 0.0, "lighthouse"
    return frame


@pytest.mark.parametrize("bin_rows", [False, True])
def test_binning_withholds_extremes_row_numbers_and_lone_groups(analyse, with_outlier, bin_rows):
    models = {"fit": {"formula": "x"}, "given": {"score": "s"}}
    text = words(page(*analyse(settings(models, subgroups=["site"], bin_rows=bin_rows), with_outlier)))
    for telltale in ("9.876", "in row 1", "lighthouse", "Cook's distance", "Same table"):
        assert (telltale in text) != bin_rows, telltale


def test_the_binned_curve_neither_marks_nor_reaches_a_lone_row(analyse, with_outlier):
    view = View(*analyse(settings({"fit": {"formula": "x"}}, replicates=0, bin_rows=True), with_outlier))
    axes = model_figures.curve.paint(view, view.models[0])
    assert axes.collections[-1].get_offsets()[:, 0].max() < 5
    assert axes.lines[0].get_xdata().max() < 9.5
    assert "Any threshold between" not in words(render(view.findings, view.config))


def test_a_coarse_histogram_keeps_no_bar_of_a_few_cases():
    counts = np.array([[1, 0, 3, 3, 20, 20, 0, 2], [9, 9, 9, 9, 1, 1, 0, 0]], float)
    edges, shown = privacy.coarse_histograms(np.arange(9.0), counts)
    assert edges.tolist() == [0, 2, 4, 6, 8]
    assert shown.tolist() == [[0, 6, 40, 0], [18, 18, 0, 0]]
