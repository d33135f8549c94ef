"""Data sets (generated, bundled with scikit-learn, or downloaded), and embeddings of texts."""

from .dataset import Dataset
from .embeddings import embed_texts
from .extracts import load_fashion_runs, load_reactions, load_routing
from .folder import DatasetUnavailable, data_folder
from .loading import load_dataset
from .text import read_banking77
