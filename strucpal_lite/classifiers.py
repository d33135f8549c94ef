"""The paper's two classifiers, as scikit-learn estimators that take any kernel."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .blocks import in_blocks
from .checks import Floats, Ints, check_kernel, check_positive
from .kernels import Kernel, KernelFunction, RBFKernel

# An indefinite kernel or an extreme C can keep the solver going for ever.
SVM_MAX_ITERATIONS = 100_000


class _KernelClassifier(ClassifierMixin, BaseEstimator):
    """What both classifiers share: they keep the labeled points and a copy of the kernel."""

    kernel: KernelFunction | None

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``kernel__gamma`` also works on the default kernel."""
        if self.kernel is None and any(name.startswith("kernel__") for name in params):
            self.kernel = RBFKernel()
        return super().set_params(**params)

    def _remember(self, X: ArrayLike, y: ArrayLike) -> None:
        kernel = RBFKernel() if self.kernel is None else self.kernel
        check_kernel(kernel)
        self.X_, y = validate_data(self, X, y, dtype=float, copy=True)
        check_classification_targets(y)
        self.classes_, self.y_ = np.unique(y, return_inverse=True)
        self.kernel_ = clone(kernel, safe=False)

    def _new_points(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=float, reset=False)


class ParzenWindowClassifier(_KernelClassifier):
    """Predicts the class with the most labels nearby, each label counted by its kernel value.

    Parameters
    ----------
    kernel : callable, optional
        ``kernel(A, B)`` gives the kernel matrix. The default is ``RBFKernel(1.0)``.
    """

    def __init__(self, kernel: KernelFunction | None = None) -> None:
        self.kernel = kernel

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the labeled points. There is nothing to optimise."""
        self._remember(X, y)
        return self

    def predict_frequencies(self, X: ArrayLike) -> Floats:
        """Return ``k[x, c]``, the sum of ``kernel(x, x')`` over the points x' labeled c."""
        points = self._new_points(X)
        one_hot = np.eye(len(self.classes_))[self.y_]
        return in_blocks(
            lambda rows: self.kernel_(points[rows], self.X_) @ one_hot, len(points), len(self.X_)
        )

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the frequencies, scaled to sum to 1 in each row."""
        points = self._new_points(X)
        one_hot = np.eye(len(self.classes_))[self.y_]
        k = in_blocks(lambda rows: self._votes(points[rows]) @ one_hot, len(points), len(self.X_))
        k[k.sum(axis=1) == 0] = 1  # only a plain function as kernel can be 0 everywhere
        return k / k.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray:
        """Return the most frequent class near each row."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _votes(self, X: Floats) -> Floats:
        """Kernel values over each row's largest: far from all labels, the nearest decides."""
        if not isinstance(self.kernel_, Kernel):
            return self.kernel_(X, self.X_)
        log_kernel = self.kernel_.log(X, self.X_)
        return np.exp(log_kernel - log_kernel.max(axis=1, keepdims=True))


class KernelSVC(_KernelClassifier):
    """A support vector machine with any kernel. It accepts a single class, and always ends.

    The GMM and RWM kernels can be indefinite. The problem is then not convex, and the solver
    returns a stationary point, or what it has after 100,000 iterations.

    Parameters
    ----------
    kernel : callable, optional
        ``kernel(A, B)`` gives the kernel matrix. The default is ``RBFKernel(1.0)``.
    C : float
        The price of a point on the wrong side of the margin.
    """

    def __init__(self, kernel: KernelFunction | None = None, C: float = 1.0) -> None:
        self.kernel = kernel
        self.C = C

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on the kernel matrix of the labeled points."""
        check_positive(self.C, "C")
        self._remember(X, y)
        gram = self.kernel_(self.X_, self.X_)
        self.svc_ = fit_svm(gram, self.y_, self.C) if len(self.classes_) > 1 else None
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return scikit-learn's `SVC.decision_function`, or zeros if there is only one class."""
        return self._ask("decision_function", X)

    def predict(self, X: ArrayLike) -> NDArray:
        """Return the class that wins most of its pairwise contests."""
        winners = self._ask("predict", X).astype(np.intp)
        return self.classes_[winners]

    def _ask(self, method: str, X: ArrayLike) -> Floats:
        points = self._new_points(X)
        if self.svc_ is None:
            return np.zeros(len(points))
        answer = getattr(self.svc_, method)
        return in_blocks(
            lambda rows: answer(self.kernel_(points[rows], self.X_)), len(points), len(self.X_)
        )


def fit_svm(gram: Floats, y: Ints, C: float) -> SVC:
    """Fit scikit-learn's SVM on a kernel matrix, in bounded time."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # With few labels scikit-learn suspects that so many classes must be a regression target.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return SVC(kernel="precomputed", C=C, max_iter=SVM_MAX_ITERATIONS).fit(gram, y)
