"""Recipes, which learn from rows, and the predictors that they give. `protocols` says what each must do."""
