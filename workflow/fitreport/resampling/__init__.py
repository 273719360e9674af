"""Resampling plans: which rows train and which judge, in each replicate."""
