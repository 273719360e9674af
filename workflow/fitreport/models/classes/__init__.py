"""The recipes and predictors for an outcome of several classes."""
