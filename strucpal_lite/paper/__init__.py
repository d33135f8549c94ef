"""The paper's experiment: its learners, its published figures, and our stored runs."""

from ..evidence import benchmark_lead, load_benchmark
from .diagnostics import diagnose, load_diagnostics
from .methods import DATASETS, LEARNERS, TABLES
from .replication import verdicts
from .studies import load_results, load_study, reproduce
from .tables import published_accuracy, table
