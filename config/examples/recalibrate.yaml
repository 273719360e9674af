# Mends the level of the probabilities on July's outcomes. Run it with --out recalibrated.
title: Loan default model, recalibrated on generated data
data:
  sql: {url: "sqlite:///loans.db", query: "select * from loans where batch = :as_of order by id"}
  time: opened
  period: month
as_of: "2026-07-28"
models:
  loans: {frozen: approved/models/loans.json, recalibrate: slope}
