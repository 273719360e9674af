"""The notes of the yes/no measures, in the words of one class or cut against the rest."""

from dataclasses import replace

from fitreport.estimates import Estimate

OF_ONE_CLASS = {
    "there are no events and no flags": "the class neither occurs nor is predicted",
    "there are no events": "the class does not occur",
    "there are no non-events": "no other class occurs",
    "no row is flagged": "it is never predicted",
    "every row is flagged": "it is always predicted",
    "that flag all rows or none": "that predict it for all rows or none",
    "one class is absent": "the class does not occur, or no other does",
    "no fold holds both classes": "no fold holds both the class and another",
}


def reworded(row: Estimate) -> Estimate:
    if not (row.class_name and (note := row.note)):
        return row
    for said, own in OF_ONE_CLASS.items():
        note = note.replace(said, own)
    return replace(row, note=note)
