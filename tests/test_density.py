import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KernelDensity

import strucpal_lite as sp
from strucpal_lite.density import EXACT_UP_TO, mixture_density, parzen_density


def test_parzen_density_equals_scikit_learns_up_to_its_constant():
    X = np.random.default_rng(0).normal(size=(900, 2))  # several blocks
    expected = np.exp(KernelDensity(bandwidth=0.5).fit(X).score_samples(X)) * 2 * np.pi * 0.25
    assert_allclose(parzen_density(X, sp.RBFKernel(2)), expected)


def test_a_large_pool_is_sampled_by_seed_and_stays_close():
    X, kernel = np.random.default_rng(0).normal(size=(EXACT_UP_TO + 1, 2)), sp.RBFKernel(0.5)
    sampled = parzen_density(X, kernel, random_state=1)
    assert_allclose(sampled[:200], kernel(X[:200], X).mean(axis=1), atol=0.025)
    assert_array_equal(sampled, parzen_density(X, kernel, random_state=1))
    assert not np.array_equal(sampled, parzen_density(X, kernel, random_state=2))


def test_sampled_rows_are_no_denser_than_the_others():
    isolated = np.arange(EXACT_UP_TO + 1.0)[:, None]
    assert_allclose(parzen_density(isolated, sp.RBFKernel(100)), 1 / len(isolated))


def test_mixture_density_is_relative_and_never_zero():
    density = mixture_density([[0], [2], [1e4]], sp.Mixture([1], [[0]], [[[1]]]))
    assert density[:2] == pytest.approx([1, np.exp(-2)])
    assert density[2] > 0
