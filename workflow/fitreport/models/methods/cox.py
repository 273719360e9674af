"""Cox's proportional hazards model, which is in models/cox/."""

from fitreport.models.cox.recipe import Cox

RECIPE = Cox
