"""Running a whole experiment: every data set, seed and fold."""

import warnings
from collections.abc import Mapping
from contextlib import closing, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..checks import check_count
from .design import Design, Learner
from .evaluation import Scores
from .protocol import Protocol, checked_data
from .results import Results
from .settings import run_settings
from .store import RunFolder, Task, claim, stack, tasks_of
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
        A folder in which each fold is saved as it finishes. The same call resumes from it.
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
    learners = tuple(Learner(s, "", c, "") for s in strategies for c in consumers)
    designs = dict.fromkeys(datasets, Design(learners, strategies, consumers))
    return run_designs(datasets, designs, protocol or Protocol(), out, jobs, scheduler, progress)


def _check_named(things: Any, name: str) -> None:
    if not (
        isinstance(things, Mapping) and things and all(k and isinstance(k, str) for k in things)
    ):
        raise ValueError(f"{name} must be a dictionary with at least one entry, keyed by name.")


def run_designs(
    datasets: Mapping[str, Any],
    designs: Mapping[str, Design],
    protocol: Protocol,
    out: str | PathLike[str] | None,
    jobs: int,
    scheduler: str | None,
    progress: bool,
) -> Results:
    """`run_experiment` for learners whose settings differ from one data set to the next."""
    if jobs != -1:
        check_count(jobs, "jobs")
    data = {name: checked_data(name, dataset, protocol) for name, dataset in datasets.items()}
    settings = run_settings(data, designs, protocol)
    work = {name: Job(X, y, designs[name], protocol) for name, (X, y) in data.items()}

    with nullcontext() if out is None else claim(Path(out), settings) as folder:
        if folder and folder.is_complete:
            return folder.results()
        finished = _run_folds(work, tasks_of(settings), folder, jobs, scheduler, progress)
        if folder:
            folder.complete(finished)
    results = Results(settings, stack(settings, finished))
    _warn_of_fallbacks(results.learners, finished)
    return results


def _run_folds(
    work: Mapping[str, Job],
    tasks: list[Task],
    folder: RunFolder | None,
    jobs: int,
    scheduler: str | None,
    progress: bool,
) -> dict[Task, Scores]:
    finished = folder.finished_folds() if folder else {}
    failed: dict[Task, Failure] = {}
    to_do = [task for task in tasks if task not in finished]
    outcomes = on_cluster(work, to_do, scheduler) if scheduler else on_cores(work, to_do, jobs)
    bar = tqdm(total=len(tasks), initial=len(finished), unit="fold", disable=not progress)
    with warnings.catch_warnings(), closing(outcomes), bar:
        # After Ctrl-C or a full disk, joblib would add that it had more work in hand.
        warnings.filterwarnings("ignore", ".* tasks .* (cancelled|not used)", UserWarning)
        for task, outcome in outcomes:
            if isinstance(outcome, Failure):
                failed[task] = outcome
            else:
                finished[task] = outcome
                if folder:
                    folder.save_fold(task, outcome)
            bar.update()
    if failed:
        raise _report(failed, len(tasks), folder)
    return finished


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


def _warn_of_fallbacks(learners: list[Learner], finished: Mapping[Task, Scores]) -> None:
    for i, learner in enumerate(learners):
        if count := sum(int(scores.fallbacks[i]) for scores in finished.values()):
            warnings.warn(
                f"In {learner.name}, the consumer refused its labels {count} times, usually for "
                "being too few. The majority label was predicted there.",
                stacklevel=4,
            )
