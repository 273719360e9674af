import pandas as pd
import pytest

from fitreport.errors import InputError


def counted(**events):
    """Each spelling has 100 cases."""
    return pd.DataFrame([(x, y, n if y else 100 - n) for x, n in events.items() for y in (0, 1)], columns=[*"xyn"])


def cases(**events):
    frame = counted(**events)
    return frame.loc[frame.index.repeat(frame.n)].reset_index(drop=True)


@pytest.mark.parametrize("keys", [{}, {"formula": "y ~ 1", "top": {"subgroups": ["x"]}}])
def test_spellings_whose_event_rates_differ_are_refused(load, keys):
    with pytest.raises(InputError, match=r"20\.0% for 'Us', 50\.0% for 'US'.*match_case"):
        load(cases(Us=20, US=50, fr=30), **keys)


@pytest.mark.parametrize(("match_case", "levels"), [(True, 3), (False, 1)])
def test_match_case_settles_it_either_way(load, match_case, levels):
    assert load(cases(AA=15, Aa=40, aa=70), match_case=match_case).frame.x.nunique() == levels


def test_spellings_whose_event_rates_agree_are_merged(load):
    assert load(cases(North=30, north=36, AA=40, Aa=44)).frame.x.nunique() == 2


def test_counts_are_cases_and_sampling_weights_are_not(load):
    frame = counted(Us=20, US=50, fr=30)
    with pytest.raises(InputError, match="match_case"):
        load(frame, weights={"column": "n", "kind": "frequency"})
    with pytest.raises(InputError, match="match_case"):
        load(frame[frame.y == 1].assign(total=100), "n ~ x", trials="total")
    assert load(frame, weights={"column": "n", "kind": "sampling"}).frame.x.nunique() == 2


def test_genotypes_are_not_merged_on_few_outcomes_or_none(load):
    with pytest.raises(InputError, match="too few outcomes"):
        load("y,x\n0,AA\n1,Aa\n0,aa\n1,AA\n")
    waiting = {"models": {"m": {"score": "p"}}, "outcome": "y", "top": {"subgroups": ["x"]}}
    with pytest.raises(InputError, match="too few outcomes"):
        load("y,p,x\n,0.1,AA\n,0.2,Aa\n", **waiting)
    assert load("y,p,x\n,0.1,North\n,0.2,north\n", **waiting).summary.pending_rows == 2
