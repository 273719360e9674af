"""An edited record is noticed, and a harmless change is not."""

import json
import shutil
from pathlib import Path

import pytest
from records import keep, summary

from fitreport.errors import InputError
from fitreport.stored import history
from fitreport.stored.record import KEYS_BEFORE_CHECKSUMS

STORED = Path(__file__).parent


def edit(path, change):
    record = json.loads(path.read_text())
    path.write_text(json.dumps(change(record) or record))


def without(*keys):
    return lambda record: {key: value for key, value in record.items() if key not in keys}


def as_of_old(record):
    return {key: value for key, value in record.items() if key in KEYS_BEFORE_CHECKSUMS}


def refusal(path):
    with pytest.raises(InputError) as error:
        history.read_history(path.parent)
    assert path.name in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(
    ("change", "sign"),
    [
        (None, "does not match its checksum"),
        (dict, "does not match its checksum"),
        (without("sha256"), "checksum is missing"),
        (without("sha256", "text_sha256", "filing"), "checksum is missing"),
        (as_of_old, "does not follow from its figures"),
    ],
)
def test_fail_changed_to_pass_is_refused_whatever_is_deleted_with_it(tmp_path, change, sign):
    path = keep(tmp_path, summary("2026-01-31", 0.6))
    path.write_text(path.read_text().replace('"fail"', '"pass"'))
    if change:
        edit(path, change)
    assert sign in refusal(path)


def test_a_consistent_edit_that_poses_as_an_old_record_is_known_by_a_later_one(tmp_path):
    path = keep(tmp_path, summary("2026-01-31", 0.6))
    keep(tmp_path, summary("2026-02-28", None))
    edit(path, lambda record: as_of_old(record) | {"checks": [], "verdict": None})
    assert "not as the run of 2026-02-28 found it" in refusal(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: json.dumps(json.loads(text), indent=7, sort_keys=True),
        lambda text: text.replace("500.0", "500").replace('"cases": 500,', '"cases": 5e2,'),
    ],
)
def test_a_change_of_layout_is_no_edit(tmp_path, change):
    path = keep(tmp_path, summary("2026-01-31", model="prêts"))
    before, text = history.read_history(tmp_path), path.read_text()
    path.write_bytes(change(text).encode())
    assert path.read_bytes() != text.encode()
    assert history.read_history(tmp_path) == before


def test_a_copied_or_renamed_record_is_refused(tmp_path):
    path = keep(tmp_path, summary("2026-01-31"))
    copy = shutil.copy(path, tmp_path / "run-copy.json")
    assert "Delete the copy" in refusal(copy)
    path.unlink()
    assert f"it is the record {path.name}. Give it that name again" in refusal(copy)


def test_a_rerun_replaces_its_record_even_an_edited_one_and_a_batch_can_be_taken_out(tmp_path):
    first, second, _ = (keep(tmp_path, summary(f"2026-0{month}-01")) for month in (1, 2, 3))
    edit(first, lambda record: record | {"cases": 1})
    assert not history.is_kept(first)
    keep(tmp_path, summary("2026-01-01"), owner="Risk")
    second.unlink()
    assert sorted(each.as_of for each in history.read_history(tmp_path).values()) == ["2026-01-01", "2026-03-01"]


def test_runs_that_did_not_see_each_other_leave_a_sound_history(tmp_path):
    for month in (1, 2):
        history.keep(tmp_path, summary(f"2026-0{month}-01"))
    assert len(history.read_history(tmp_path)) == 2


@pytest.mark.parametrize(
    ("change", "sign"),
    [
        (lambda record: record.update(verdict="fail"), "but its checks give pass"),
        (lambda record: record["checks"][0].update(rule="at_least 0.9"), "does not follow"),
        (lambda record: record["checks"][0].update(rule="at_least 0.7"), "does not follow"),
        (lambda record: record["checks"][0].update(lower=None, upper=None), "does not follow"),
        (lambda record: record["checks"][0].update(estimate=0.8), "another figure than its model"),
        (lambda record: record.update(data_sha256="0"), "copied or renamed"),
    ],
)
def test_a_released_record_must_agree_with_itself(tmp_path, change, sign):
    [path] = shutil.copytree(STORED / "format-1/history", tmp_path / "history").iterdir()
    edit(path, change)
    assert sign in refusal(path)


def test_a_new_record_vouches_for_the_released_ones_that_it_found(tmp_path):
    [path] = shutil.copytree(STORED / "format-1/history", tmp_path / "history").iterdir()
    keep(path.parent, summary("2030-01-01"))
    edit(path, dict)
    assert len(history.read_history(path.parent)) == 2
    edit(path, lambda record: record | {"cases": 9})
    assert "not as the run of 2030-01-01 found it" in refusal(path)


def test_a_record_does_not_grow_with_the_history(tmp_path):
    for day in range(1, 21):
        path = keep(tmp_path, summary(f"2026-01-{day:02}"))
    assert len(history.read_records(tmp_path)[path.name].seen) == history.LATEST_SEEN
