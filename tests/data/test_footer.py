import openpyxl
import pytest

from fitreport.config.schema import Data
from fitreport.data.readers import open_table
from fitreport.errors import InputError

TABLE = ["id,x,region", "A1,1,north", "A2,2,south", "A3,3,north", "A4,6,south"]


@pytest.fixture(params=["csv", "xlsx"])
def first_column(request, tmp_path):
    """Gives the cells that a run reads, and those that are scored."""

    def read(lines, **keys):
        path = tmp_path / f"rows.{request.param}"
        path.write_text("\n".join(lines) + "\n")
        if request.param == "xlsx":
            book = openpyxl.Workbook()
            for line in lines:
                book.active.append([cell or None for cell in line.split(",")])
            book.save(path)
        table = open_table(Data(path=str(path), **keys))
        [whole] = table.read([0])
        parts = [cell for [part] in table.parts([0], 2) for cell in part.to_pylist()]
        return whole.values.take(whole.codes).to_pylist(), parts

    return read


@pytest.mark.parametrize(
    "last",
    ["A9,,", "Max,,north", "Max,,east", "Max,2,", "Min,,", "Total,2,north", "Total,2,", "Mary Ann Smith,,", ",,west"],
)
def test_a_last_row_of_data_is_kept_however_sparse_or_named(last, first_column):
    lines = [line.replace("A", "Ann ").replace("1,", "Lee,", 1) for line in TABLE] if "Mary" in last else TABLE
    expected = [line.split(",")[0] for line in [*lines[1:], last]]
    assert first_column([*lines, last]) == (expected, expected)


@pytest.mark.parametrize(
    "footer",
    [
        ["Total,12,"],
        ["Grand total,12,all"],
        ["Min,1,", "Mean,3.0,", "Max,6,"],
        [",,", "Total,,", ",,", "Source: the ledger,,"],
        ["Figures are provisional,,"],
        ["(4 rows affected)"],
    ],
    ids=lambda footer: footer[-1],
)
def test_totals_that_add_up_and_notes_are_no_rows(footer, first_column):
    assert first_column([*TABLE, *footer]) == (["A1", "A2", "A3", "A4"],) * 2


def test_a_row_named_like_a_statistic_counts_towards_the_mean_below_it(first_column):
    assert first_column([*TABLE, "Max,4,", "Mean,3.2,"])[1][-2:] == ["A4", "Max"]


def test_an_empty_row_is_scored_and_is_no_case_in_a_run(first_column):
    assert first_column([*TABLE[:3], ",,", "A9,,"]) == (["A1", "A2", "A9"], ["A1", "A2", "", "A9"])


def test_a_sparse_first_row_with_no_header_is_no_title(first_column):
    assert first_column(["A0,,", *TABLE[1:]], columns=["id", "x", "region"])[1][0] == "A0"


@pytest.mark.parametrize("last", ["A9", "Max,north"])
def test_a_last_line_that_is_cut_short_is_not_taken_for_a_note(last, tmp_path):
    (tmp_path / "a.csv").write_text("\n".join([*TABLE, last]))
    with pytest.raises(InputError, match="row 5 has"):
        list(open_table(Data(path=str(tmp_path / "a.csv"))).read([0]))
