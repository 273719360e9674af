"""Whether two batches share rows, told from a short sketch of each (Charikar's random hyperplanes).

Each distinct score casts a pseudo-random vote on each of 512 bits, and the sketch keeps the majorities. For sets A and
B the share of bits that differ estimates θ / π, where cos θ = |A ∩ B| / √(|A| |B|).
"""

from math import cos, pi

import numpy as np

from fitreport.stats.arrays import Floats

WORDS = 8
BITS = 64 * WORDS
FEWEST_ROWS = 20
LEAST_DISTINCT = 0.95
"""Where more scores are tied, other rows have the same scores too."""
SHARED = 0.3
"""The cosine from which two batches overlap. Between disjoint ones it has a standard deviation of 0.07."""


def sketch(scores: Floats) -> str:
    """In hexadecimal. Empty where the scores cannot tell rows apart."""
    finite = np.ascontiguousarray(scores[np.isfinite(scores)], dtype=np.float64)
    # The last bits may depend on the processor, and on a row's place in its file.
    state = np.unique(finite.view(np.uint64) >> np.uint64(12))
    if len(state) < max(FEWEST_ROWS, LEAST_DISTINCT * len(finite)):
        return ""
    signs = 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(int) - 1
    votes = []
    for _ in range(WORDS):
        # SplitMix64.
        state = state + np.uint64(0x9E3779B97F4A7C15)
        word = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        octets = (word ^ (word >> np.uint64(31))).astype("<u8").view(np.uint8).reshape(-1, 8)
        votes += [np.bincount(column, minlength=256) @ signs for column in octets.T]
    return np.packbits(np.concatenate(votes) > 0).tobytes().hex()


def overlap(one: str, other: str) -> bool | None:
    """None if either has no sketch."""
    if not len(one) == len(other) == BITS // 4:
        return None
    return cos(pi * (int(one, 16) ^ int(other, 16)).bit_count() / BITS) >= SHARED
