"""From findings and blocks to files: CSV, SVG, HTML and PDF."""
