"""One fold of an experiment: every selector buys its labels once, for all of its consumers."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone

from ..checks import Floats, Ints, check_positive
from ..classifiers import KernelSVC, ParzenWindowClassifier, fit_svm
from ..kernels import Kernel
from ..learner import ActiveLearner
from .design import Design
from .protocol import Fold, Split


class Scores(NamedTuple):
    """Counts, from which accuracy and balanced accuracy follow exactly.

    For a whole data set, each array has two more axes in front: seeds and folds.
    """

    hits: Ints  # (learners, classes, checkpoints): test rows predicted correctly
    sizes: Ints  # (classes,): test rows
    fallbacks: Ints  # (learners,): checkpoints at which the consumer refused so few labels


def evaluate(split: Split, design: Design, checkpoints: list[int]) -> Scores:
    """Run all learners on one split."""
    counts = np.array(checkpoints) + len(split.start)
    one_hot = np.eye(len(split.fold.classes))[split.y_test]
    bought: dict[str, Ints] = {}
    consumers: dict[str, Any] = {}
    hits, fallbacks = [], []
    for learner in design.learners:
        selector, consumer = learner.selector_name, learner.consumer_name
        if selector not in bought:
            bought[selector] = select(design.selectors[selector], split, checkpoints[-1])
        if consumer not in consumers:
            built = _built(design.consumers[consumer], "fit", split.fold)
            consumers[consumer] = _seeded(built, split.fold.random_state)
        rows = bought[selector]
        predicted, refused = predictions(
            consumers[consumer], split.fold.X[rows], split.y[rows], split.X_test, counts
        )
        hits.append(((predicted == split.y_test) @ one_hot).T)
        fallbacks.append(refused)
    return Scores(np.array(hits, np.intp), one_hot.sum(axis=0).astype(np.intp), np.array(fallbacks))


def select(selector: Any, split: Split, budget: int) -> Ints:
    """Return the rows that a selector labels, the starting rows first."""
    fold = split.fold
    learner = _built(selector, "score", fold)
    if not isinstance(learner, ActiveLearner):
        learner = ActiveLearner(fold.X, learner, fold.classes, fold.random_state)
    for row in split.start:
        learner.teach(row, split.y[row])
    for _ in range(budget):
        row = learner.query()
        learner.teach(row, split.y[row])  # the one way by which a label reaches a strategy
    return learner.labeled


def _built(part: Any, method: str, fold: Fold) -> Any:
    # A copy, so that nothing an object remembers can pass from one fold to the next.
    return deepcopy(part) if hasattr(part, method) else part(fold)


def _seeded(consumer: Any, seed: int) -> Any:
    """Fill in each ``random_state=None``, or a random forest would differ from run to run."""
    params = consumer.get_params() if isinstance(consumer, BaseEstimator) else {}
    unset = [k for k in params if k.split("__")[-1] == "random_state" and params[k] is None]
    return clone(consumer).set_params(**dict.fromkeys(unset, seed)) if unset else consumer


def predictions(
    consumer: Any, X: Floats, y: Ints, X_test: Floats, counts: Ints
) -> tuple[Ints, int]:
    """Predict `X_test` from the first n labels, for each n in `counts`; also count refusals."""
    # Our own classifiers need the kernel matrix only once for all n.
    if type(consumer) is ParzenWindowClassifier and isinstance(consumer.kernel, Kernel):
        return _parzen_predictions(consumer.kernel.log(X, X_test), y, counts), 0
    if type(consumer) is KernelSVC and isinstance(consumer.kernel, Kernel):
        check_positive(consumer.C, "C")
        K, K_test = consumer.kernel(X, X), consumer.kernel(X_test, X)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return np.array(list(_svm_predictions(K, K_test, y, consumer.C, counts))), 0
    return _refitted_predictions(consumer, X, y, X_test, counts)


def _parzen_predictions(log_kernel: Floats, y: Ints, counts: Ints) -> Ints:
    """Add one label at a time to log frequencies, which cannot underflow."""
    log_k = np.full((y.max() + 1, log_kernel.shape[1]), -np.inf)
    predicted, wanted = [], set(counts.tolist())
    for n, (label, log_column) in enumerate(zip(y, log_kernel, strict=True), start=1):
        np.logaddexp(log_k[label], log_column, out=log_k[label])
        if n in wanted:
            predicted.append(log_k.argmax(axis=0))
    return np.array(predicted)


def _svm_predictions(K: Floats, K_test: Floats, y: Ints, C: float, counts: Ints) -> Iterator[Ints]:
    for n in counts:
        svm = fit_svm(K[:n, :n], y[:n], C)
        if len(svm.classes_) > 2:
            yield svm.predict(K_test[:, :n])
        else:  # the same as predict(), several times faster
            decision = K_test[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_[0]
            yield svm.classes_[(decision >= 0).astype(np.intp)]


def _refitted_predictions(
    consumer: Any, X: Floats, y: Ints, X_test: Floats, counts: Ints
) -> tuple[Ints, int]:
    """Some classifiers refuse few labels (five neighbours out of two): they guess the majority."""
    predicted, refused = [], 0
    for n in counts:
        try:
            predicted.append(clone(consumer, safe=False).fit(X[:n], y[:n]).predict(X_test))
        except ValueError:
            refused += 1
            if refused == len(counts):  # then the number of labels is not the trouble
                raise
            predicted.append(np.full(len(X_test), np.bincount(y[:n]).argmax()))
    if np.shape(predicted) != (len(counts), len(X_test)) or np.mod(predicted, 1).any():
        raise ValueError(f"{type(consumer).__name__}.predict must return one class for each row.")
    return np.array(predicted), refused
