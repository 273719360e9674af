"""Riley's criteria for the fewest cases with which to fit a prediction model."""

from math import exp, log

SHRINKAGE = 0.9
OPTIMISM = 0.05
MARGIN = 0.05

# With fewer events per parameter than this, Harrell's correction falls short.
FEW_EVENTS_PER_PARAMETER = 10


def highest_r_squared(prevalence: float) -> float:
    """Cox and Snell's R² of perfect predictions."""
    return 1 - exp(2 * (prevalence * log(prevalence) + (1 - prevalence) * log(1 - prevalence)))


def minimum_cases(parameters: int, r_squared: float, prevalence: float) -> tuple[float, float, float]:
    """The fewest cases for slight shrinkage, for slight optimism in Nagelkerke's R², and for a precise event rate.

    `parameters` leaves out the intercept, and `r_squared` is the Cox and Snell R² expected on new rows.
    """

    def for_shrinkage(factor: float) -> float:
        return parameters / ((factor - 1) * log(1 - r_squared / factor))

    keeps_optimism_slight = r_squared / (r_squared + OPTIMISM * highest_r_squared(prevalence))
    event_rate = (1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence)
    return for_shrinkage(SHRINKAGE), for_shrinkage(keeps_optimism_slight), event_rate
