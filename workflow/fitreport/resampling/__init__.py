"""Plans say which rows train and which judge, and `resample` repeats a recipe on any of them."""
