"""Which of the outcome's classes a model's own label stands for. It goes by name, and never by position or alphabet."""

from collections.abc import Sequence

from fitreport.data.cells import key_of, natural
from fitreport.errors import InputError
from fitreport.words import quoted, some_of

NO_CLASS = -1


def positions_of(labels: Sequence[str], classes: Sequence[str]) -> list[int]:
    """Each label's position among the classes. Another spelling, as 1.0 for 1, will do if it fits one class only."""
    keys = list(map(key_of, classes))

    def position(label: str) -> int:
        if label in classes:
            return classes.index(label)
        return keys.index(key) if keys.count(key := key_of(label)) == 1 else NO_CLASS

    return list(map(position, labels))


def outputs_of(own: Sequence[str], classes: Sequence[str], stated: Sequence[str] = ()) -> tuple[int, ...]:
    """For each class, its position among a model's `own` classes. `stated` is the config's `file_classes`."""
    everyone, said = list(range(len(classes))), some_of(map(quoted, own))
    if len(own) != len(classes):
        raise InputError(
            f"it has {len(own)} classes, {said}, and `data.classes` lists {len(classes)}. It must give a probability "
            "of each, and of no other."
        )
    by_name, are_codes = positions_of(own, classes), list(map(key_of, own)) == list(map(str, everyone))
    found = positions_of(stated, classes) if stated else by_name
    if stated and sorted(found) != everyone:
        raise InputError("`file_classes` must list each of `data.classes` once, in the order of the model's own.")
    if stated and not are_codes and sorted(by_name) == everyone and found != by_name:
        raise InputError(f"it names its classes {said}, which `file_classes` contradicts. Remove that key.")
    if sorted(found) == everyone:
        return tuple(map(found.index, everyone))
    if not are_codes:
        raise InputError(
            f"its classes are {said}, which are not those of `data.classes`. List under `file_classes` the class that "
            "each of them stands for, in that order."
        )
    are_numbers = not any(natural(name)[0] for name in classes)
    raise InputError(
        f"it knows its classes only as the codes 0 to {len(own) - 1}. List under `file_classes` the class that each "
        "code stood for in training. If they were numbered in sorted order, as scikit-learn does, that is "
        f"[{', '.join(sorted(classes, key=natural) if are_numbers else sorted(classes))}]."
    )
