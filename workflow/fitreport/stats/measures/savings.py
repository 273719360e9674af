"""What a rule gains over using no model: the figures of the verdict on its value."""

from fitreport.stats.measures.record import Measure

# fmt: off
SAVINGS = (
    Measure(
        name="saving", label="Saving per case",
        formula="cost per case of the cheaper of flagging all and none − cost per case",
        meaning="What the model saves over the cheapest policy without it. Below 0, it adds to the cost.",
        caveat="Only as good as the stated costs and prevalence.", unit="money", needs="costs",
    ),
    Measure(
        name="net_benefit_gain", label="Gain in net benefit",
        formula="net benefit − that of the better of flagging all and none",
        meaning="The hits per case that the model adds to the best policy without it, with as many false alarms.",
        caveat="Takes the threshold for a statement of the harms.", needs="probability",
    ),
    Measure(
        name="least_net_benefit_gain", label="Least gain in net benefit",
        formula="minimum of the gain in net benefit, over the thresholds of the decision range",
        meaning="What the model adds to the best policy without it, at the threshold where it adds least.",
        caveat="A minimum, so it runs low in small samples.", needs="probability",
    ),
)
# fmt: on
