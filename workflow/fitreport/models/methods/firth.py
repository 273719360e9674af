"""A logit model, fitted by Firth's penalised likelihood."""

from fitreport.models.methods.maximum_likelihood import MaximumLikelihood


class Firth(MaximumLikelihood):
    firth = True


RECIPE = Firth
