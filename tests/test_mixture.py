import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

import strucpal_lite as sp

rng = np.random.default_rng(0)
TWO_CLUSTERS = np.vstack([rng.normal(0, [1, 0.2], (300, 2)), rng.normal(8, [0.5, 2], (100, 2))])
COLUMN = rng.normal(size=(40, 1))
AWKWARD = {
    "two distinct points": np.repeat([[0.0, 1], [2, 3]], 5, axis=0),
    "one distinct point": np.ones((5, 2)),
    "one column": COLUMN,
    "constant column": np.hstack([COLUMN, np.full((40, 1), 0.1)]),
    "collinear columns": np.hstack([COLUMN, 2 * COLUMN, COLUMN**2, COLUMN + COLUMN**2]),
    "more columns than rows": rng.normal(size=(6, 20)),
    "wild units": rng.normal(size=(40, 3)) * [1e-8, 1, 1e8],
}


def test_density_and_responsibilities_equal_scipy(blobs):
    X, _, mixture = blobs
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    joint = np.column_stack([w * multivariate_normal(mu, cov).pdf(X) for w, mu, cov in parts])
    assert_allclose(mixture.log_density(X), np.log(joint.sum(axis=1)))
    assert_allclose(mixture.responsibilities(X), joint / joint.sum(axis=1, keepdims=True))


def test_far_points_do_not_underflow(blobs):
    assert np.isfinite(blobs[2].log_density([[1e5, 1e5]])).all()
    assert blobs[2].responsibilities([[1e5, 1e5]]).sum() == pytest.approx(1)


def test_em_recovers_separate_clusters():
    mixture = sp.fit_mixture(TWO_CLUSTERS, 2, "em", random_state=0)
    big = mixture.weights.argmax()
    assert mixture.weights[big] == pytest.approx(0.75)
    assert_allclose(mixture.means[big], TWO_CLUSTERS[:300].mean(axis=0), atol=1e-6)
    assert_allclose(mixture.covariances[big], np.cov(TWO_CLUSTERS[:300].T, ddof=0), atol=1e-4)


def test_only_variational_inference_prunes():
    assert sp.fit_mixture(TWO_CLUSTERS, 6, "vi", random_state=0).n_components == 2
    assert sp.fit_mixture(TWO_CLUSTERS, 6, "em", random_state=0).n_components == 6


def test_fit_depends_on_the_seed_and_not_on_units():
    first, again = (sp.fit_mixture(TWO_CLUSTERS, 4, "em", 3) for _ in range(2))
    assert_array_equal(first.means, again.means)
    rescaled = sp.fit_mixture(TWO_CLUSTERS * [100, 0.01], 4, "em", 3)
    assert_allclose(rescaled.means / [100, 0.01], first.means, atol=1e-6)


@pytest.mark.parametrize("method", ["vi", "em"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_give_finite_distances(name, method):
    X = AWKWARD[name]
    mixture = sp.fit_mixture(X, 4, method, random_state=0)
    for values in sp.gmm_distance(X, X, mixture), sp.rwm_distance(X, X, mixture):
        assert np.isfinite(values).all()
    assert np.isfinite(mixture.log_density(X)).all()


def test_is_immutable_and_keeps_its_own_copy():
    means = np.zeros((1, 2))
    mixture = sp.Mixture([1], means, [np.eye(2)])
    means += 1
    assert not mixture.means.any()
    with pytest.raises(ValueError, match="read-only"):
        mixture.means[0] = 1
    with pytest.raises(AttributeError):
        mixture.means = means


@pytest.mark.parametrize(
    ("weights", "covariance", "message"),
    [
        ([0.5], np.eye(2), "sum to 1"),
        ([0.5, 0.5], np.eye(2), "shape"),
        ([1], [[1, 2], [2, 1]], "positive definite"),
        ([1], [[1, 0.5], [0, 1]], "symmetric"),
    ],
)
def test_bad_parameters_are_named(weights, covariance, message):
    with pytest.raises(ValueError, match=message):
        sp.Mixture(weights, [[0, 0]], [covariance])
