# One config for every month, with outcomes or without: give --as-of 2026-01-28, and so on.
# It needs the folder `approved`, which config.yaml writes. With that baseline come the standard checks.
title: Loan default model, monthly review on generated data
data:
  sql: {url: "sqlite:///loans.db", query: "select * from loans where batch = :as_of order by id"}
  time: opened
  period: month
models:
  loans: {frozen: approved/models/loans.json}
baseline: approved
history: history
audit: {owner: Retail credit risk}
