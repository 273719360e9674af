"""Who was censored and when, and what that does to the figures."""
