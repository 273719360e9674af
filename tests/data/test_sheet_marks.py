from io import BytesIO

import pandas as pd
import pytest

from fitreport.errors import InputError


def sheet(x, z):
    content = BytesIO()
    pd.DataFrame({"y": [0, 1, 0, 1], "x": x, "z": z}).to_excel(content, index=False)
    return content.getvalue()


def largest(ingested):
    return ingested.summary.columns[0].quantiles[-1]


@pytest.mark.parametrize(
    ("x", "expected"), [(["43.061", "46.503", "68.185", "3.355"], 68_185), ([43.061, 46.503, 68.185, 3.355], 68.185)]
)
def test_beside_decimal_commas_a_sheets_points_are_in_doubt_until_the_config_settles_them(load, x, expected):
    content = sheet(x, ["0,75", "0,28", "0,49", "0,1"])
    with pytest.raises(InputError, match="decimal mark or a thousands mark"):
        load(content)
    assert largest(load(content, decimal=",")) == expected


def test_a_sheet_of_stored_numbers_raises_no_doubt(load):
    assert largest(load(sheet([43.061, 46.503, 68.185, 3.355], [0.75, 0.28, 0.49, 0.1]))) == 68.185
