# As monthly.yaml, from August on. It needs the folder `recalibrated`, which recalibrate.yaml writes.
title: Recalibrated loan default model, monthly review on generated data
data:
  sql: {url: "sqlite:///loans.db", query: "select * from loans where batch = :as_of order by id"}
  time: opened
  period: month
models:
  loans: {frozen: recalibrated/models/loans.json}
baseline: recalibrated
history: history
checks:
  - {measure: auc, at_least: 0.68}
  - {measure: observed_expected, at_least: 0.8, at_most: 1.25}
  - {measure: psi, at_most: 0.25}
