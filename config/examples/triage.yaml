# Four ordered levels of urgency on generated arrivals: a proportional-odds model beside the nurse's call.
# `fitreport init --example triage` writes this config and its data.
title: Triage levels, on generated data
data:
  path: arrivals.csv
  outcome: level
  classes: [routine, soon, urgent, immediate]
  ordered: true
models:
  vitals: {formula: age + pulse + oxygen + ambulance}
  nurse: {predicted: nurse}
# By the level needed, what it costs to be given each other one. Too low a level costs more than too high a one.
costs:
  matrix:
    routine: {soon: 1, urgent: 2, immediate: 4}
    soon: {routine: 2, urgent: 1, immediate: 3}
    urgent: {routine: 6, soon: 3, immediate: 1}
    immediate: {routine: 15, soon: 10, urgent: 4}
subgroups: [site]
