"""What every strategy promises."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from skactiveml.pool import CoreSet

import strucpal_lite as sp
from strucpal_lite import strategies as st

RBF = sp.RBFKernel(0.7)
BUILDERS = {
    "random": lambda X: st.RandomSampling(),
    "mcpal": lambda X: st.McPAL(RBF),
    "mcpal, 3 labels ahead": lambda X: st.McPAL(RBF, max_labels=3),
    "strucpal-gmm": lambda X: st.StrucPAL(sp.GMMKernel(sp.fit_mixture(X[:200], 3, "vi", 0))),
    "strucpal-rwm": lambda X: st.StrucPAL(sp.RWMKernel(sp.fit_mixture(X[:200], 3, "vi", 0))),
    "least-confident": lambda X: st.UncertaintySampling(RBF),
    "margin": lambda X: st.UncertaintySampling(RBF, "margin"),
    "entropy": lambda X: st.UncertaintySampling(RBF, "entropy"),
    "density-weighted": lambda X: st.UncertaintySampling(RBF, density="parzen"),
    "committee": lambda X: st.QueryByCommittee(RBF),
    "error-reduction": lambda X: st.ExpectedErrorReduction(RBF),
    "xpal": lambda X: st.XPAL(RBF),
    "adapted": lambda X: st.ScikitActiveML(CoreSet()),
    "core-set": lambda X: st.CoreSet(),
    "cluster-first": lambda X: st.ClusterFirst(st.McPAL(RBF), 4),
    "recommended": lambda X: sp.recommended(X, range(3)).strategy,
    "balanced": lambda X: sp.recommended(X, range(3), class_weight="balanced").strategy,
}
WRAPPERS = {"alone": lambda strategy: strategy, "medoids": lambda then: st.ClusterFirst(then, 2)}


@pytest.fixture(params=product(BUILDERS, WRAPPERS), ids=", ".join)
def start(request):
    build, wrap = BUILDERS[request.param[0]], WRAPPERS[request.param[1]]
    return lambda X, classes=(0, 1, 2): sp.ActiveLearner(X, wrap(build(X)), classes, 0)


def label(learner, y, n):
    for _ in range(n):
        row = learner.query()
        learner.teach(row, y[row])
    return learner.labeled


def test_no_strategy_escapes_this_contract(blobs):
    classes = {name for name in dir(st) if isinstance(getattr(st, name), type)}
    assert {type(build(blobs[0])).__name__ for build in BUILDERS.values()} >= classes


@pytest.mark.parametrize("n_labels", [0, 1, 3])
def test_works_with_no_labels_or_one_class(start, blobs, n_labels):
    learner = start(blobs[0])
    for row in range(n_labels):
        learner.teach(row, 2)
    scores = learner.scores()
    assert np.isfinite(scores[n_labels:]).all()
    assert scores[learner.query()] == pytest.approx(np.nanmax(scores))


def test_asks_for_every_row_exactly_once(start, blobs):
    assert sorted(label(start(blobs[0][:25]), blobs[1], 25)) == list(range(25))


def test_one_seed_gives_one_run_whatever_the_labels_are_called(start, blobs):
    X, y, _ = blobs
    names = np.array(["z", "y", "x"])
    assert_array_equal(label(start(X), y, 10), label(start(X, names), names[y], 10))


def test_asking_and_undoing_leave_no_trace(start, blobs):
    learner = start(blobs[0])
    label(learner, blobs[1], 6)
    scores, row = learner.scores(), learner.query()
    assert learner.query_batch(5)[0] == row
    learner.teach(row, 0)
    learner.query()
    assert learner.undo() == row
    assert_array_equal(learner.scores(), scores)


@pytest.mark.parametrize("name", BUILDERS)
def test_after_its_medoids_cluster_first_is_the_strategy_that_it_wraps(name):
    X = np.random.default_rng(0).normal(size=(520, 2))  # `recommended` scores only 500 rows
    strategy = BUILDERS[name](X)
    plain, wrapped = (
        sp.ActiveLearner(X, s, range(3), 0) for s in (strategy, st.ClusterFirst(strategy, 3))
    )
    medoids = wrapped.query_batch(3)
    assert set(medoids) == set(np.flatnonzero(wrapped.scores()))
    assert_array_equal(wrapped.query_batch(5)[:3], medoids)
    for learner in plain, wrapped:
        learner.teach(medoids, [0, 1, 2])
    assert_array_equal(wrapped.scores(), plain.scores())
    assert_array_equal(wrapped.query_batch(4), plain.query_batch(4))


def test_a_batch_among_duplicates_has_distinct_rows(start):
    assert len(set(start(np.repeat([[0.0, 0], [1, 2]], 5, axis=0)).query_batch(6))) == 6


def test_scores_stay_finite_where_every_kernel_value_underflows(start, blobs):
    learner = start(1e4 * blobs[0][:30])
    label(learner, blobs[1], 5)
    assert np.isfinite(learner.scores()).sum() == 25


def test_never_holds_a_pool_by_pool_matrix(start):
    n = 3200
    learner = start(np.random.default_rng(0).normal(size=(n, 2)))
    learner.teach(0, 0)
    tracemalloc.start()
    learner.query()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * n * n / 3
