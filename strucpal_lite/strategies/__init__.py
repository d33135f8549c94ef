"""Selection strategies. Each has one method, ``score(pool)``; the highest row is asked next."""

from .adapter import ScikitActiveML
from .coverage import ClusterFirst, CoreSet, RandomSampling
from .lookahead import XPAL, ExpectedErrorReduction
from .mcpal import McPAL, StrucPAL
from .uncertainty import QueryByCommittee, UncertaintySampling, entropy, least_confident, margin
