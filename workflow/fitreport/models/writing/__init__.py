"""A model's equation written out in plain arithmetic, so that a reader can score a row by hand."""
