# A year's back-test of probabilities of default, on generated accounts. One grade is too hopeful, by design.
# `fitreport init --example credit` writes this config and its data.
title: PD back-test, on generated data
profile: credit
data:
  path: accounts.csv
  outcome: defaulted
models:
  retail: {score: pd}
grades: {column: grade}
threshold: 0.05
audit:
  owner: Retail credit risk
  purpose: Estimate the one-year probability of default of personal loans.
  decision: approved_with_conditions
  review_every: 12 months
  findings:
    - title: Raise the PD of the grade that is too hopeful
      severity: high
      owner: Modelling
      due: "2027-03-31"
      question: calibration
    - {title: Document how accounts are graded, severity: low, owner: Retail credit risk, closed: true}
  signatures: [Model owner, Validator]
