"""A run held against its checks, its baseline and its history."""
