# A teaching example: does the trial's number predict whether a coin lands heads?
# coinflips.csv is a reconstruction: 100 flips searched for so that they give the figures that a textbook prints.
title: Coin flips, a teaching example on reconstructed data
data:
  path: coinflips.csv
models:
  coin: {formula: head ~ trial}
threshold: 0.5
bin_rows: false
beta: 3
costs:
  false_positive: 50
  false_negative: 10
  currency: "$"
  alternatives:
    Model 1: {fpr: 0.10, fnr: 0.15}
    Model 2: {fpr: 0.15, fnr: 0.10}
bootstrap: {replicates: 10000}
