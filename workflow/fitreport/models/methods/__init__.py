"""A module for each value of a formula's `method`. Its `RECIPE` is a class that follows `models.protocols.Recipe`."""
