"""Multiple imputation by chained equations, Rubin's rules, and the expectation of a missing value."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints

SWEEPS, DONORS = 5, 5
# On the correlations. It settles columns that determine one another.
RIDGE = 1e-6


def complete(
    values: Floats,
    blocks: Sequence[Ints],
    outcome: Bools,
    weight: Floats,
    random: np.random.Generator,
    aliased: Sequence[int] = (),
) -> Floats:
    """Draws every missing value (NaN) once. A block is a number's column, or a category's indicators.

    `outcome` has a column for each class after the first, if there are several.

    Each block in turn is regressed on the others and the outcome, with coefficients drawn from their posterior. A
    number then takes the value of a row whose prediction is near, and a category is drawn from its predictions.

    The `aliased` columns, which others determine, predict nothing in the first sweep. If they did, a row that lacks
    both would keep the random values that it started with.
    """
    masks = [np.isnan(values[:, block[0]]) for block in blocks]
    work = np.column_stack([values, outcome, np.ones(len(values))])
    for block, missing in zip(blocks, masks, strict=True):
        work[np.ix_(missing, block)] = values[np.ix_(random.choice(np.flatnonzero(~missing), missing.sum()), block)]
    centre, spread = np.r_[work.mean(axis=0)[:-1], 0], np.where((spread := work.std(axis=0)) > 0, spread, 1)
    scaled = (work - centre) / spread
    whole = scaled.T @ (scaled * weight[:, None])
    unfilled = [(block, np.flatnonzero(mask), np.flatnonzero(~mask)) for block, mask in zip(blocks, masks, strict=True)]
    for sweep, (block, missing, known) in product(range(SWEEPS), [each for each in unfilled if len(each[1])]):
        others = np.delete(np.arange(work.shape[1]), [*block, *(() if sweep else aliased)])
        products = whole - scaled[missing].T @ (scaled[missing] * weight[missing, None])
        count = weight[known].sum()
        inverse = np.linalg.inv(products[np.ix_(others, others)] + RIDGE * count * np.eye(len(others)))
        fitted = inverse @ products[np.ix_(others, block)]
        squares = np.diag(products[np.ix_(block, block)] - products[np.ix_(block, others)] @ fitted).clip(0)
        errors = np.sqrt(squares / random.chisquare(max(count - len(others), 1), len(block)))
        drawn = fitted + np.linalg.cholesky((inverse + inverse.T) / 2) @ random.normal(size=fitted.shape) * errors
        predicted = scaled[np.ix_(missing, others)] @ drawn
        if len(block) > 1:
            shares = (predicted * spread[block] + centre[block]).clip(1e-9).cumsum(axis=1)
            level = (shares < random.random((len(missing), 1)) * shares[:, -1:]).sum(axis=1)
            work[np.ix_(missing, block)] = np.eye(len(block))[level]
        else:
            of_known = (scaled @ np.bincount(others, fitted[:, 0], work.shape[1]))[known]
            work[missing, block[0]] = work[known[_donors(of_known, predicted[:, 0], weight[known], random)], block[0]]
        scaled[np.ix_(missing, block)] = (work[np.ix_(missing, block)] - centre[block]) / spread[block]
        whole = products + scaled[missing].T @ (scaled[missing] * weight[missing, None])
    return work[:, : values.shape[1]]


def _donors(known: Floats, wanted: Floats, weight: Floats, random: np.random.Generator) -> Ints:
    """For each wanted prediction, a case near it in their order. Where many are tied, any of those."""
    order = np.argsort(known)
    ordered, passed = known[order], np.r_[0, weight[order].cumsum()]
    above = np.searchsorted(ordered, wanted).clip(0, len(order) - 1)
    below = (above - 1).clip(0)
    nearest = ordered[np.where(wanted - ordered[below] < ordered[above] - wanted, below, above)]
    start, end = (passed[np.searchsorted(ordered, nearest, side)] for side in ("left", "right"))
    slack = (DONORS - (end - start)).clip(0) / 2
    place = random.uniform((start - slack).clip(0), np.minimum(end + slack, passed[-1]))
    return order[(np.searchsorted(passed, place, "right") - 1).clip(0, len(order) - 1)]


def expected(values: Floats, means: Floats, covariance: Floats) -> Floats:
    """Fills each missing value with its best linear prediction from its row. No other row moves even its last bit."""
    filled, absent = values.copy(), np.isnan(values)
    rows = np.flatnonzero(absent.any(axis=1))
    spread = np.sqrt(np.where(np.diag(covariance) > 0, np.diag(covariance), 1))
    correlation, packed = covariance / np.outer(spread, spread), np.ascontiguousarray(np.packbits(absent[rows], axis=1))
    pattern = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
    for members in np.split(rows[np.argsort(pattern, kind="stable")], np.bincount(pattern).cumsum()[:-1]):
        if not len(members):
            continue
        missing, known = np.flatnonzero(absent[members[0]]), np.flatnonzero(~absent[members[0]])
        slopes = np.linalg.solve(
            correlation[known][:, known] + RIDGE * np.eye(len(known)), correlation[known][:, missing]
        )
        # A running sum adds in one order, however many rows there are.
        terms = ((values[members][:, known] - means[known]) / spread[known])[:, :, None] * slopes
        total = terms.cumsum(axis=1)[:, -1] if len(known) else 0
        filled[members[:, None], missing] = means[missing] + spread[missing] * total
    return filled


def rubin(estimates: Floats, covariances: Floats) -> tuple[Floats, Floats, Floats]:
    """The pooled estimate, its covariance, and the part of that which is owed to the missing values."""
    between = (1 + 1 / len(estimates)) * np.atleast_2d(np.cov(estimates.T))
    return estimates.mean(axis=0), covariances.mean(axis=0) + between, between
