"""The steps of the workflow. declarations.py lists them, and each is a function that reads and writes through a Job."""
