import numpy as np
import pytest

import strucpal_lite as sp


@pytest.fixture(scope="session")
def blobs():
    """150 rows of the blobs, and a mixture fitted on them."""
    data = sp.load_dataset("blobs")
    rows = np.random.default_rng(0).permutation(len(data.y))[:150]
    return data.X[rows], data.y[rows], sp.fit_mixture(data.X[rows], 3, random_state=0)


@pytest.fixture(params=["rbf", "gmm", "rwm"])
def kernel(request, blobs):
    mixture = blobs[2]
    return {
        "rbf": sp.RBFKernel(0.7),
        "gmm": sp.GMMKernel(mixture, 0.3),
        "rwm": sp.RWMKernel(mixture, 0.3),
    }[request.param]
