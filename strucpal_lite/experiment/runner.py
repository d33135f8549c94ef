"""Running a whole experiment: every data set, seed and fold."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..checks import check_jobs, check_strategy
from .design import Design, Learner
from .evaluation import NO_ANSWER, Record
from .protocol import Protocol, checked_data
from .results import Results, with_hits
from .settings import differences, run_settings
from .store import RunFolder, Task, locked, open_run, stack, tasks_of
from .workers import Failure, Job, on_cluster, on_cores


class FoldsFailed(RuntimeError):
    """Some folds raised an error. The others were finished, and saved if there is a folder."""


def run_experiment(
    datasets: Mapping[str, Any],
    strategies: Mapping[str, Any],
    consumers: Mapping[str, Any],
    protocol: Protocol | None = None,
    *,
    out: str | PathLike[str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = True,
) -> Results:
    """Evaluate every strategy with every consumer, on the same folds and starting labels.

    Parameters
    ----------
    datasets : dict
        Name to ``(X, y)``, or to what `load_dataset` returns.
    strategies : dict
        Name to a strategy, or to a function that takes a `Fold` and returns a strategy or an
        `ActiveLearner`. Use a function for anything that is fitted on the pool. Draw random
        numbers from ``pool.rng()``, so that a run can be repeated.
    consumers : dict
        Name to a scikit-learn classifier, or to a function that takes a `Fold` and returns one.
        Where one refuses to work with so few labels, the majority label stands in, with a warning.
        A ``random_state`` that is None gets the fold's seed.
    protocol : Protocol, optional
        The default is the paper's.
    out : path, optional
        A folder in which each fold is saved as it finishes. The same call resumes from it, once
        its first fold, or every fold if any code has changed, has come out the same again.
    jobs : int
        Processes to use; -1 for all cores. The numbers do not depend on it.
    scheduler : str, optional
        The address of a Dask scheduler, to use in place of `jobs`.
    progress : bool
        Whether to show a progress bar on standard error.

    Examples
    --------
    >>> import strucpal_lite as sp
    >>> run_experiment(
    ...     {"iris": sp.load_dataset("iris")},
    ...     {"mcpal": sp.McPAL(sp.RBFKernel(8)), "random": sp.RandomSampling()},
    ...     {"pwc": sp.ParzenWindowClassifier(sp.RBFKernel(8))},
    ...     Protocol(seeds=2, budget=10),
    ...     progress=False,
    ... )
    <Results: 2 learners on iris; 2 seeds x 5 folds; 10 labels>
    """
    _check_named(datasets, "datasets")
    for name, parts, method in ("strategies", strategies, "score"), ("consumers", consumers, "fit"):
        _check_named(parts, name)
        for key, part in parts.items():
            if isinstance(part, type) or not (hasattr(part, method) or callable(part)):
                raise ValueError(
                    f"{name}[{key!r}] must be an object with a method {method}, or a function "
                    f"that builds one from a Fold, not {part!r}."
                )
            if method == "score" and not callable(part):
                check_strategy(part, f"{name}[{key!r}]")
    learners = tuple(Learner(s, "", c, "") for s in strategies for c in consumers)
    designs = dict.fromkeys(datasets, [Design(learners, strategies, consumers)])
    with locked(out) as path:
        return run_designs(
            datasets, designs, protocol or Protocol(), path, jobs, scheduler, progress
        )


def _check_named(things: Any, name: str) -> None:
    if not (
        isinstance(things, Mapping) and things and all(k and isinstance(k, str) for k in things)
    ):
        raise ValueError(f"{name} must be a dictionary with at least one entry, keyed by name.")


def run_designs(
    datasets: Mapping[str, Any],
    designs: Mapping[str, Sequence[Design]],
    protocol: Protocol,
    path: Path | None,
    jobs: int,
    scheduler: str | None,
    progress: bool,
) -> Results:
    """`run_experiment` in a locked folder, for learners whose settings depend on the data set."""
    check_jobs(jobs)
    data = {name: checked_data(name, dataset, protocol) for name, dataset in datasets.items()}
    settings = run_settings(data, designs, protocol)
    work = {name: Job(X, y, designs[name], protocol) for name, (X, y) in data.items()}
    folder, tasks = open_run(path, settings) if path else None, tasks_of(settings)

    def compute(to_do: Sequence[Task], **bar: Any) -> Iterator[tuple[Task, Record]]:
        """Yield folds as they finish, and then report those that failed."""
        failed: dict[Task, Failure] = {}
        outcomes = on_cluster(work, to_do, scheduler) if scheduler else on_cores(work, to_do, jobs)
        with closing(outcomes), tqdm(unit="fold", disable=not progress, **bar) as done:
            for task, outcome in outcomes:
                if isinstance(outcome, Failure):
                    failed[task] = outcome
                else:
                    yield task, outcome
                done.update()
        if failed:
            raise _report(failed, len(tasks), folder)

    with warnings.catch_warnings():
        # After Ctrl-C or a full disk, joblib would add that it had more work in hand.
        warnings.filterwarnings("ignore", ".* tasks .* (cancelled|not used)", UserWarning)
        finished = _checked_folds(folder, settings, compute) if folder else {}
        to_do = [task for task in tasks if task not in finished]
        for task, record in compute(to_do, total=len(tasks), initial=len(finished)):
            finished[task] = record
            if folder:
                folder.save_fold(task, record)
    if folder and not folder.is_complete:
        folder.complete(finished)
    results = Results(settings, stack(settings, finished))
    _warn_of_fallbacks(results.learners, finished)
    return results


def _checked_folds(
    folder: RunFolder, settings: dict[str, Any], compute: Callable[..., Iterator]
) -> dict[Task, Record]:
    """Return a folder's saved folds, if they are what this run would compute."""
    stored = folder.settings

    def refusal(*reasons: str) -> ValueError:
        return ValueError(
            f"{folder.path} holds a run with other settings, data or code: "
            f"{'; '.join(reasons[:3])}. Choose another folder."
        )

    if found := list(differences(_outline(stored), _outline(settings))):
        raise refusal(*found)
    saved, same_code = folder.finished_folds(), stored.get("code") == settings["code"]
    # One fold even so: no fingerprint sees a file that a strategy reads, for example.
    to_check, checked = list(saved)[: 1 if same_code else None], {}
    for task, record in compute(to_check, total=len(to_check), desc="checking", leave=False):
        checked[task], fresh = record, with_hits(record)
        if not all(_same(array, fresh[name]) for name, array in saved[task].items()):
            found = [
                text
                for key in ("protocol", "datasets")
                for text in differences(stored[key], settings[key])
            ]
            hints = found if stored["format_version"] > 1 else []
            raise refusal(f"{task} now comes out differently", *hints)
    if same_code:
        return saved
    folder.adopt(settings, checked)
    return checked


def _outline(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that say which folds there are, and what their records mean."""
    protocol = {
        k: settings["protocol"][k] for k in ("seeds", "folds", "budget", "every", "random_state")
    }
    datasets = {name: {"sha256": entry["sha256"]} for name, entry in settings["datasets"].items()}
    return {"protocol": protocol, "learners": settings["learners"], "datasets": datasets}


def _same(saved: Any, fresh: Any) -> bool:
    """A finished run has padded its shorter lists of rows at the front."""
    padding, rest = np.split(saved, [max(0, saved.shape[-1] - fresh.shape[-1])], axis=-1)
    return bool((padding == NO_ANSWER).all()) and np.array_equal(rest, fresh)


def _report(failed: Mapping[Task, Failure], n_tasks: int, folder: RunFolder | None) -> FoldsFailed:
    lines = [f"{len(failed)} of {n_tasks} folds failed:"]
    lines += [f"  {task}: {failed[task].reason}" for task in sorted(failed)[:10]]
    if folder:
        lines.append(
            f"Finished folds are kept in {folder.path}; the same command retries the rest."
        )
    error = FoldsFailed("\n".join(lines))
    error.add_note(f"\nThe first failure in full:\n{failed[min(failed)].traceback}")
    return error


def _warn_of_fallbacks(learners: list[Learner], finished: Mapping[Task, Record]) -> None:
    for i, learner in enumerate(learners):
        if count := sum(int(record["fallbacks"][i]) for record in finished.values()):
            warnings.warn(
                f"In {learner.name}, the consumer refused its labels {count} times, usually for "
                "being too few. The majority label was predicted there.",
                stacklevel=4,
            )
