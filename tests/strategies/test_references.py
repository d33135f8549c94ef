"""Each strategy against scikit-activeml, published values or brute force."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from skactiveml import pool as theirs
from skactiveml.classifier import ParzenWindowClassifier

import strucpal_lite as sp
from strucpal_lite import strategies as ours
from strucpal_lite.strategies.coverage import k_medoids

RBF, N_LABELS = sp.RBFKernel(0.2), 9


@pytest.fixture
def case(blobs):
    X, y = blobs[0][:50], blobs[1][:50]
    return X, np.where(np.arange(50) < N_LABELS, y, np.nan)


def taught(strategy, X, known):
    learner = sp.ActiveLearner(X, strategy, [0, 1, 2], random_state=0)
    for row in np.flatnonzero(~np.isnan(known)):
        learner.teach(row, known[row])
    return learner


def parzen(**settings):
    return ParzenWindowClassifier(metric_dict={"gamma": 0.2}, classes=[0, 1, 2], **settings)


def utilities(strategy, *arguments, **settings):
    return strategy.query(*arguments, return_utilities=True, **settings)[1][0]


@pytest.mark.parametrize(
    ("measure", "method"),
    [("least-confident", "least_confident"), ("margin", "margin_sampling"), ("entropy", "entropy")],
)
@pytest.mark.parametrize("density", ["uniform", "parzen"])
def test_uncertainty(case, measure, method, density):
    weights = RBF(case[0], case[0]).mean(axis=1) if density == "parzen" else None
    assert_allclose(
        taught(ours.UncertaintySampling(RBF, measure, density), *case).scores(),
        utilities(theirs.UncertaintySampling(method), *case, parzen(), utility_weight=weights),
        atol=1e-12,
    )


def test_core_set(case):
    assert_allclose(taught(ours.CoreSet(), *case).scores(), utilities(theirs.CoreSet(), *case))


def test_expected_error_reduction(case):
    scores = taught(ours.ExpectedErrorReduction(RBF), *case).scores()
    expected = utilities(
        theirs.MonteCarloEER(subtract_current=True), *case, parzen(class_prior=1e-3), X_eval=case[0]
    )
    assert_allclose(scores * len(scores), expected, atol=1e-10)  # theirs is a sum, ours a mean


def test_committee_with_the_same_bootstrap_samples(case):
    X, known = case
    learner = taught(ours.QueryByCommittee(RBF, 7), *case)
    drawn = learner.pool.rng().multinomial(N_LABELS, np.full(N_LABELS, 1 / N_LABELS), 7)
    samples = [np.repeat(np.arange(N_LABELS), counts) for counts in drawn]
    members = [parzen().fit(X[rows], known[rows]) for rows in samples]
    expected = utilities(
        theirs.QueryByCommittee("vote_entropy"), *case, members, fit_ensemble=False
    )
    assert np.nanmax(expected) > 0
    assert_allclose(learner.scores(), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("prior", "gains"),
    [
        (0.001, [0.021035163, 0.017539474, 0.014723620, 0.017668933, 0.000229747]),
        (1, [0.007550333, 0.007625825, 0.008355385, 0.004695077, 0.007409396]),
    ],
)
def test_xpal_gives_the_values_of_its_authors_code(prior, gains):
    X, known = np.c_[[0, 0.4, 1, 1.5, 2.2, 3, 3.3, 4.1]], np.full(8, np.nan)
    known[[0, 3, 6]] = 0, 1, 2
    scores = taught(ours.XPAL(sp.RBFKernel(1), prior), X, known).scores()
    assert_allclose(scores[[1, 2, 4, 5, 7]], gains, atol=1e-9)


def test_strucpal_is_the_gain_times_the_mixtures_density(case, blobs):
    (X, known), mixture = case, blobs[2]
    kernel = sp.RWMKernel(mixture, 0.3)
    k = kernel(X, X[:N_LABELS]) @ np.eye(3)[known[:N_LABELS].astype(int)]
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    density = sum(w * multivariate_normal(mu, cov).pdf(X) for w, mu, cov in parts)
    expected = theirs.cost_reduction(k, m_max=2, prior=1) * density / density.max()
    scores = taught(ours.StrucPAL(kernel), *case).scores()
    assert_allclose(scores[N_LABELS:], expected[N_LABELS:], atol=1e-12)


def test_medoids_are_the_best_of_all_and_are_asked_largest_first():
    centres = np.repeat([[0, 0], [20, 0], [0, 20]], [4, 9, 6], axis=0)
    X = centres + np.random.default_rng(0).normal(size=centres.shape)
    D = sp.euclidean_distance(X, X)
    best = min(combinations(range(19), 3), key=lambda rows: D[list(rows)].min(axis=0).sum())
    assert sorted(k_medoids(X, 3)[0]) == list(best)
    learner = sp.ActiveLearner(X, ours.ClusterFirst(ours.CoreSet(), 3), [0, 1], 0)
    farthest = D[list(best)].min(axis=0).argmax()
    assert learner.query_batch(4).tolist() == [best[1], best[2], best[0], farthest]


@pytest.mark.parametrize("strategy", [ours.XPAL, ours.ExpectedErrorReduction])
def test_all_pairs_strategies_refuse_a_large_pool(strategy):
    with pytest.raises(ValueError, match="at most 10,000"):
        sp.ActiveLearner(np.zeros((10_001, 1)), strategy(RBF), [0, 1]).query()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ours.StrucPAL(RBF), "GMMKernel"),
        (lambda: ours.McPAL(sp.RBFKernel), "kernel must be an object"),
        (lambda: ours.McPAL(RBF, density="kde"), "parzen, uniform"),
        (lambda: ours.McPAL(RBF, density=[1, -1]), "non-negative"),
        (lambda: ours.McPAL(RBF, density=[1, 1]), "2 weights for a pool of 50"),
        (lambda: ours.McPAL(RBF, max_labels=500), "outcomes to enumerate"),
        (lambda: ours.UncertaintySampling(RBF, "variance"), "measure"),
    ],
)
def test_bad_settings_are_named(case, build, message):
    with pytest.raises(ValueError, match=message):
        taught(build(), *case).query()
