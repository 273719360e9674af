"""From a source to the cohort: the rows that every model is judged on."""
