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
audit: {owner: Retail credit risk}
