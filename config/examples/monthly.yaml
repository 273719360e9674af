# One config for every month, with outcomes or without: give --as-of 2026-01-28, and so on.
# It needs the folder `approved`, which config.yaml writes.
title: Loan default model, monthly review on generated data
data:
  sql: {url: "sqlite:///loans.db", query: "select * from loans where batch = :as_of order by id"}
  time: opened
  period: month
models:
  loans: {frozen: approved/models/loans.json}
baseline: approved
history: history
checks:
  - {measure: auc, at_least: 0.68}
  - {measure: observed_expected, at_least: 0.8, at_most: 1.25}
  - {measure: psi, at_most: 0.25}
