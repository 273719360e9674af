"""Page one, and its lines for the terminal."""
