# The coin example with its working shown. coinflips.csv is a reconstruction that gives a textbook's printed figures.
# `fitreport init --example teaching` writes this config and its data.
title: Coin flips, with the working shown
profile: teaching
data:
  path: coinflips.csv
models:
  coin: {formula: head ~ trial}
threshold: 0.5
bin_rows: false
beta: 3
costs: {false_positive: 50, false_negative: 10, currency: "$"}
