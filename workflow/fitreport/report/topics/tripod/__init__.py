"""The TRIPOD+AI table."""
