"""The sections of a report on several classes, each under its key. They answer for the leading model."""
