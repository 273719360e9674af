"""Model formulas: from the user's text to a design matrix, with none of that text ever run as code.

Importing this package loads NumPy only; formulaic, pandas and SciPy load when they are first needed.
"""

from fitreport.formula.design import design_matrix, scorable
from fitreport.formula.learning import learn
from fitreport.formula.parsing import left_side_of, parse
from fitreport.formula.records import Encoding, Formula

__all__ = ["Encoding", "Formula", "design_matrix", "learn", "left_side_of", "parse", "scorable"]
