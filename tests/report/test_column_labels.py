"""`labels` name the columns throughout the report, and nowhere else."""

import re
from html import unescape
from io import BytesIO

import docx
import numpy as np
import pandas as pd
import pytest
from report.by_hand import tables_in
from report.pages import MANIFEST, render, words

import fitreport
from fitreport.errors import InputError
from fitreport.report.labelling import Labels
from fitreport.report.renderers import csv_tables, svg
from fitreport.report.renderers.word import to_docx
from fitreport.report.views import view_of
from fitreport.runner.batch import COSMETIC

AGE = "Age <b>$x$</b> & (years)"
LABELS = {"c_age": AGE, "C_SEX": "Sex at birth", "c_out": "Death", "c_mark": "Marker (µg/L)", "c_spare": "Not used"}


def rows(n=500):
    random = np.random.default_rng(4)
    age, sex, mark = random.normal(size=n), random.choice(["F", "M"], n), random.normal(size=n)
    out = (age + (sex == "M") + mark**2 - 1.5 + random.logistic(size=n) > 0) * 1
    frame = pd.DataFrame({"c_age": age, "c_sex": sex, "c_mark": mark, "c_out": out, "c_spare": np.arange(n) % 7})
    frame.loc[::9, "c_age"] = np.nan
    return frame


def config(labels=LABELS, **more):
    return {
        "data": {"path": "rows.csv", "outcome": "c_out", "holdout": {"fraction": 0.3}}, "labels": labels,
        "models": {"m": {"formula": "rcs(c_age, 3) + c_sex + c_mark", "impute": "indicator"}},
        "bootstrap": {"replicates": 0}, "fairness": {"c_sex": "F"}, "profile": "clinical", **more,
    }  # fmt: skip


@pytest.fixture(scope="module")
def run(analyse):
    return analyse(config(), rows())


def test_only_formulas_and_the_equation_keep_the_columns_names(run):
    page = render(*run)
    assert "<b>$x$" not in page and "How well is “Death” predicted?" in words(page)
    assert f"rcs({AGE}, 3)[1]" in words(page) and "Sex at birth: M (against F)" in words(page)
    rest = words(re.sub(r'<section[^>]* id="(equation|provenance)".*?</section>|<pre.*?</pre>', "", page, flags=re.S))
    for finding in run[0].models[0].lack_of_fit.findings:
        rest = rest.replace(finding.test.remedy, "")
    formula = r"(c_out ~ )?rcs\(c_age, 3\)( \+ (rcs\()?c_\w+(, \d\))?)+"
    assert not " | ".join(re.findall(r".{0,50}c_(?:age|sex|mark|out).{0,30}", re.sub(formula, "", rest)))


@pytest.mark.parametrize(
    ("model", "terms"),
    [
        (
            {"formula": "factor(c_spare) + c_sex * c_mark"},
            {"Dose [mg]: 2 (against 0)", "Sex: at birth: M (against F) × Marker", "Sex: at birth × Marker"},
        ),
        (
            {"formula": "c_sex / cut(c_mark, c(-9, 0, 9))"},
            {"Sex: at birth: F × Marker: (0,9] (against (-9,0])"},
        ),
        (
            {"formula": "c_sex + c_mark", "coefficients": {"Intercept": -1, "c_sex[T.F]": -1, "c_mark": 0.1}},
            {"Sex: at birth: F (against M)"},
        ),
    ],
    ids=["product", "nested", "published"],
)
def test_a_term_is_named_as_in_a_paper(analyse, model, terms):
    labels = {"c_spare": "Dose [mg]", "c_sex": "Sex: at birth", "c_mark": "Marker"}
    report = {"sections": ["model", "effects"]}
    page = render(
        *analyse(config(labels, models={"m": model}, fairness=None, lack_of_fit=False, report=report), rows())
    )
    named = {row[0] for table in tables_in(re.sub("<sup.*?</sup>", "", page)) for row in table}
    assert terms <= named and not any("[T." in each for each in named)


def test_a_rare_reference_level_is_not_named(analyse):
    frame = rows().assign(c_sex=lambda each: each.c_sex.where(each.index > 3, "Apart"))
    more = {"data": {"path": "rows.csv", "outcome": "c_out"}, "report": {"sections": ["model"]}, "bin_rows": "report"}
    text = words(render(*analyse(config(models={"m": {"formula": "c_sex"}}, fairness=None, **more), frame)))
    assert "Sex at birth: M (against (rare level 1))" in text and "Apart" not in text


def test_the_time_has_its_label_and_a_missing_figure_its_reason(analyse):
    frame = rows(200).assign(c_time=np.random.default_rng(0).uniform(1, 20, 200))
    settings = config(
        {"c_time": "Follow-up (days)"},
        data={"path": "rows.csv", "follow_up": {"horizon": 12}},
        models={"m": {"formula": "Surv(c_time, c_out) ~ c_mark"}},
        fairness=None,
        lack_of_fit=False,
        cross_validation={"folds": 2, "repeats": 1},
        report={"sections": ["follow_up"]},
    )
    page = render(*analyse(settings, frame))
    assert "c_time" not in words(page) and "within 12 units of “Follow-up (days)”" in words(page)
    _, *body = next(table for table in tables_in(page) if table[0][::2] == ["Follow-up (days)", "Brier score"])
    assert [row[2].startswith("none") for row in body] == [True, True, True, False]
    assert "in cross-validation only at the horizon" in words(page)


def test_figures_have_the_labels_as_text(run):
    with svg.style():
        paintings = svg.paintings(view_of(*run))
        keys = [key for key in paintings if key.startswith(("effect", "groups", "fit", "misfit", "fair"))]
        drawn = "".join(svg.to_svg(paintings[key]()) for key in keys)
    assert AGE in unescape(drawn) and "<b>" not in drawn and "Sex at birth" in drawn
    assert not re.search("c_(age|sex|mark)", drawn)


def test_word_has_the_labels(run):
    findings, checked = run
    checked = checked.model_copy(update={"report": checked.report.model_copy(update={"sections": ["data"]})})
    document = docx.Document(BytesIO(to_docx(view_of(findings, checked), MANIFEST, None)))
    assert {AGE, "Sex at birth: M"} <= {row.cells[0].text for table in document.tables for row in table.rows}


def test_the_csv_files_and_the_historys_key_do_not_change(run, analyse):
    plain, _ = analyse(config(None), rows())
    assert csv_tables.files(run[0]) == csv_tables.files(plain)
    assert "labels" in COSMETIC


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"c_agee": "Age"}, "`labels`: there is no column 'c_agee'"),
        ({"c_age": "Age", "c_sex": "Age"}, "have the same label"),
        ({"c_age": "c_mark"}, "as another column is"),
        ({"c_age": " "}, "is blank"),
    ],
)
def test_a_label_that_would_mislead_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        fitreport.tables(config(labels), data=rows())


def test_a_label_for_a_column_that_no_model_uses_is_accepted_in_a_frame():
    assert len(fitreport.tables(config(fairness=None, lack_of_fit=False), data=rows())["measures"])


def test_a_name_is_replaced_only_where_it_means_the_column():
    given = {"log": "L", "age": "A", "df": "D", "m": "M", "a b": "AB"}
    labels = Labels(given, frozenset({*given, "age group", "AGE"}), frozenset({"m"}))
    assert labels.term("log(log):ns(age, df=3)[1]:x[T.age]") == "log(L):ns(A, df=3)[1]:x[T.age]"
    assert labels.term("age group:age2:I(x == 'age'):log(`a b`):AGE") == "age group:age2:I(x == 'age'):log(AB):AGE"
    assert labels.group("age=age") == "A=age"
    text = "The age of “m” rests on 'age'. List 'age' under `data.known_before`."
    assert labels.sentence(text) == text.replace("on 'age'", "on “A”")
