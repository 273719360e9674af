import pytest

from fitreport.data.sql_text import without_literals


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("select a from t where n = 'Smith' and k in (17, 2.5e3)", "select a from t where n = ? and k in (?, ?)"),
        ('select * from t where n = "Smith" and day <= :as_of', "select * from t where n = ? and day <= :as_of"),
        ("select $$Smith$$, E'O\\'Brien', x'AB', interval '3 days'", "select ?, ?, ?, interval ?"),
        ("select /*+ Kay */ a -- Smith\nfrom t order /* Lee */ by a", "select a\nfrom t ORDER BY a"),
        ("select a from t # Smith", "select a from t"),
        ("select a from t where n = 'Smith", "(not shown)"),
        ("show Smith", "(not shown)"),
    ],
)
def test_no_literal_or_comment_of_any_dialect_is_shown(query, shown):
    assert without_literals(query) == shown
