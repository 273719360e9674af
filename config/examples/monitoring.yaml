# A model's life after approval, on generated loans in a SQLite file. docs/scheduling.md tells the story.
# `fitreport init --example monitoring` writes this config, three more and the data. Begin with:
#
#   fitreport run config.yaml --out approved
title: Loan default model at approval, on generated data
data:
  sql: {url: "sqlite:///loans.db", query: "select * from loans where opened < '2026' order by id"}
  outcome: defaulted
  time: opened
  period: quarter
models:
  loans: {formula: log(income) + debt_ratio + late_payments + housing}
threshold: 0.2
audit:
  owner: Retail credit risk
  purpose: Refer risky loan applications to an underwriter.
  limits_of_use: Personal loans only. It must not refuse an application by itself.
  signatures: [Model owner, Validator]
