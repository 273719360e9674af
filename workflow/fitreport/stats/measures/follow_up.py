"""The measures that go by the order of the events in time. See stats/concordance.py."""

from fitreport.stats.measures.record import Measure

NO_PAIR = "no event has a row that is known to have outlasted it"

# fmt: off
CONCORDANCE = (
    Measure(
        name="harrell_c", label="Harrell's C", synonyms=("concordance index",),
        formula="concordant pairs / pairs whose order is known by the horizon",
        meaning="How often, of two cases, the one that has the event first is ranked higher. 0.5 is chance.",
        caveat="Changes with the censoring, which hides late pairs.",
        range=(0, 1), better="higher", no_model="chance", needs="follow_up", undefined=NO_PAIR,
        function=lambda t: t.harrell_c,
    ),
    Measure(
        name="uno_c", label="Uno's C", formula="Harrell's C, with each pair weighted by 1 / P(neither was censored)",
        meaning="What Harrell's C would be if no case were censored before the horizon.",
        caveat="Leans on few pairs where few cases reach the horizon.",
        range=(0, 1), better="higher", no_model="chance", needs="follow_up", undefined=NO_PAIR,
        function=lambda t: t.uno_c,
    ),
)
# fmt: on
