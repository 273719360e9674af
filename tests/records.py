"""Records of a history, made without a run."""

from pathlib import Path

from fitreport.stored import history
from fitreport.stored.record import Filing, record_name
from fitreport.stored.summary import CheckOutcome, RunSummary, StoredEstimate


def summary(as_of, auc=0.8, *, checked=True, model="m", outcome="y", config=""):
    """The AUC must be at least 0.7. With None for it, the batch awaits its outcomes."""
    figures, checks = (), ()
    if auc is not None:
        figures = (StoredEstimate(measure="auc", basis="external", estimate=auc, lower=auc - 0.03, upper=auc + 0.03),)
        verdict = "pass" if auc > 0.73 else "fail" if auc < 0.67 else "inconclusive"
        check = CheckOutcome(**vars(figures[0]), model=model, rule="at_least 0.7", verdict=verdict, more_events=None)
        checks = (check,) if checked else ()
    return RunSummary(
        format=2 if auc is None else 1,
        as_of=as_of,
        data_sha256=f"{as_of} {auc}",
        config_sha256=f"{model} {outcome} {config}",
        outcome=outcome,
        cases=0 if auc is None else 500,
        events=0 if auc is None else 100,
        pending=500 if auc is None else 0,
        level=0.95,
        verdict=checks[0].verdict if checks else None,
        checks=checks,
        warnings=(),
        models={model: figures},
    )


def keep(folder: Path, run: RunSummary, **filing) -> Path:
    name = record_name(run.data_sha256, run.config_sha256)
    others = {key: record for key, record in history.read_records(folder, own=name).items() if key != name}
    history.keep(folder, run, Filing(**{"config": "../monthly.yaml", **filing}, seen=history.to_note(others)))
    return folder / name
