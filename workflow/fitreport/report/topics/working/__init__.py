"""The measures worked out by hand."""
