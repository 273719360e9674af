"""A stage reads only what its rule declares."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
from samples import config, simulated

from fitreport.runner import counting
from fitreport.stages import declarations, questions
from fitreport.stages.declarations import SHAPE
from fitreport.stages.graph import STAGES, WRITERS, inputs
from fitreport.stages.job import Job
from fitreport.stages.store import WORK, Folder

WATCHERS = []
# A hook cannot be removed, so there is one, which does nothing while nobody watches.
sys.addaudithook(lambda event, details: WATCHERS and event == "open" and WATCHERS[0](*details))


@pytest.fixture(scope="module")
def whole(workflow, tmp_path_factory):
    """The work folders of five runs that between them have every stage."""
    settings = config("a + g", replicates=4, subgroups=["g"], profile="credit")
    settings["report"] = {"sections": ["checks"], "formats": ["pdf", "docx"]}
    settings["models"]["given"] = {"score": "p"}
    settings["costs"] = {"false_positive": 1, "false_negative": 2}
    settings["cross_validation"] = {"folds": 2, "repeats": 1}
    awaiting = workflow(
        config(score="p", data={"follow_up": {"column": "t", "horizon": 30}}),
        simulated(80).assign(t=range(80), y=lambda rows: rows.y.mask(rows.index > 60)),
    )
    simulated(80).to_parquet(long := tmp_path_factory.mktemp("long") / "scores.parquet")
    with patch.multiple(counting, FEWEST_ROWS=0, FEWEST_BYTES=0):
        counted = workflow(config(score="p", data={"path": str(long)}), None, last="reduce")
    graded = simulated(90).assign(y=list("abc") * 30, call=list("abbca") * 18)
    data, given = {"outcome": "y", "classes": list("abc")}, {"given": {"predicted": "call"}}
    of_classes = {
        "data": data,
        "models": {"m": {"formula": "a"}} | given,
        "bootstrap": {"replicates": 4},
        "cross_validation": settings["cross_validation"],
        "subgroups": ["g"],
    }
    runs = [workflow(settings, simulated(80), last="docx"), awaiting, counted, workflow(of_classes, graded)]
    runs.append(workflow({"data": data, "models": given}, graded.drop(columns="y")))
    return [each[0].root / WORK for each in runs]


def undeclared(stage, whole, work):
    """The files of the work folder that the stage's last job opens to read, though its rule does not list them.

    The folder holds only those listed, so an open that Python does not see, such as Arrow's own, fails too.
    """
    shape = Folder(whole).read(SHAPE)
    part = shape.parts(stage.each)[-1]
    listed = {work / path.format_map({stage.each: part}) for path in inputs(stage, shape)}
    for path in listed:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(whole / path.relative_to(work), path)
    (work / "logs").mkdir()
    opened = set()
    WATCHERS.append(
        lambda path, mode, flags: isinstance(path, str) and mode == "r" and opened.add(Path(path).absolute())
    )
    try:
        Job(stage, Folder(work), shape, part).run()
    finally:
        WATCHERS.clear()
    assert opened & listed
    assert all((work / path.format_map({stage.each: part})).exists() for path in stage.paths(stage.writes, shape))
    return {path for path in opened if path.is_relative_to(work) or path.is_relative_to(whole)} - listed


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_opens_only_what_its_rule_lists_and_writes_all_that_it_promises(whole, tmp_path, name):
    usual = 3 if STAGES[name].family == "classes" else 0
    whole = whole[{"expected": 1, "follow_up": 1, "reduce": 2, "class_expected": 4}.get(name, usual)]
    assert name in Folder(whole).read(SHAPE).stages
    # Publishing keeps a list of its own of what is in place. Snakemake would delete it, were it declared.
    own = {tmp_path / WORK / "publish/names.json"} if name == "publish" else set()
    assert undeclared(STAGES[name], whole, tmp_path / WORK) == own


def test_a_stage_that_goes_round_its_job_is_caught(whole, tmp_path, monkeypatch):
    def prying(job, honest=questions.thresholds):
        (whole[0] / "plan/kept.json").read_bytes()
        honest(job)

    monkeypatch.setattr(questions, "thresholds", prying)
    assert undeclared(STAGES["thresholds"], whole[0], tmp_path) == {whole[0] / "plan/kept.json"}


def test_a_job_is_refused_an_artifact_that_its_stage_does_not_declare(whole):
    stage = STAGES["thresholds"]
    stage = replace(stage, reads=tuple(each for each in stage.reads if each is not declarations.DECISION))
    with pytest.raises(LookupError, match=r"thresholds does not declare plan/decision\.json"):
        Job(stage, Folder(whole[0]), Folder(whole[0]).read(SHAPE)).run()


def test_each_stage_comes_after_those_that_it_reads():
    order = list(STAGES)
    for position, stage in enumerate(STAGES.values()):
        assert {WRITERS[artifact] for artifact in stage.reads if artifact in WRITERS} <= set(order[:position])
