"""The figures for an outcome with several classes."""
