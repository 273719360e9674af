"""Models that other programs trained: each is scored by its own library, in a process of its own."""
