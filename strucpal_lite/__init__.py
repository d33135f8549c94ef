"""Probabilistic active learning with structure-sensitive kernels, small enough to read."""

from .classifiers import KernelSVC, ParzenWindowClassifier
from .data import load_dataset
from .distances import euclidean_distance, gmm_distance, rwm_distance
from .gain import mcpal_gain
from .kernels import GMMKernel, RBFKernel, RWMKernel, median_gamma
from .learner import ActiveLearner
from .mixture import Mixture, fit_mixture
from .paper import load_results
from .pool import Pool
from .recipe import recommended, recommended_classifier
from .strategies import McPAL, RandomSampling, StrucPAL

__version__ = "0.1.0"

__all__ = [
    "ActiveLearner",
    "GMMKernel",
    "KernelSVC",
    "McPAL",
    "Mixture",
    "ParzenWindowClassifier",
    "Pool",
    "RBFKernel",
    "RWMKernel",
    "RandomSampling",
    "StrucPAL",
    "euclidean_distance",
    "fit_mixture",
    "gmm_distance",
    "load_dataset",
    "load_results",
    "mcpal_gain",
    "median_gamma",
    "recommended",
    "recommended_classifier",
    "rwm_distance",
]
