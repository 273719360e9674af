"""One module for each question about a model, with its records and the rule for its verdict. No I/O."""
