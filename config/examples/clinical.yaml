# A Cox model of readmission within a year is developed on generated stays, and validated on each hospital in turn.
# `fitreport init --example clinical` writes this config and its data.
title: Readmission risk, on generated data
profile: clinical
data:
  path: stays.csv
  outcome: status
  positive: readmitted
  follow_up: {column: days, horizon: 365, competing: [died]}
# Death competes with readmission, so each has its own hazard, and the model gives the absolute risk.
models:
  readmission: {formula: age + earlier_stays + log(creatinine) + diabetes, method: cox}
labels: {age: "Age (years)", earlier_stays: Earlier stays, creatinine: "Creatinine (µmol/L)", diabetes: Diabetes}
# Follow up a patient whose risk is above 15%.
threshold: 0.15
cross_validation: {column: hospital}
pool: hospital
subgroups: [sex]
# The Word file is for pasting into a paper.
report: {formats: [html, pdf, docx]}
