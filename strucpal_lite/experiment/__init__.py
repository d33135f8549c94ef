"""The paper's protocol on any data, with any strategy and any scikit-learn classifier."""

from .design import Learner
from .protocol import Fold, Protocol
from .results import Results
from .runner import FoldsFailed, run_experiment
from .statistics import (
    Estimate,
    area_under_curve,
    compare_across_datasets,
    labels_to_reach,
    mean_ranks,
    paired_difference,
)
