"""Reduces a scored table of many millions of rows to a small one, each of whose rows counts those that are alike."""
