"""Data sets: generated, bundled with scikit-learn, or fetched from OpenML."""

from .dataset import Dataset
from .folder import DatasetUnavailable, data_folder
from .loading import load_dataset

__all__ = ["Dataset", "DatasetUnavailable", "data_folder", "load_dataset"]
