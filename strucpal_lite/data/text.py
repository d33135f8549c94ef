"""The Banking77 questions, as texts and as rows of numbers."""

from hashlib import sha256
from io import BytesIO
from urllib.request import urlopen

import numpy as np
import pandas as pd

from .dataset import Dataset
from .embeddings import ENCODER_FEATURES, embed_texts
from .folder import kept

BANKING77_URL = (
    "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
    "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv"
)
BANKING77_SHA256 = "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d"
BANKING77_ABOUT = (
    "Questions to a bank, labeled with their intent: the test split of Banking77, embedded by "
    "all-MiniLM-L6-v2. Credit: PolyAI (Casanueva et al., 2020, arXiv 2003.04807), CC BY 4.0."
)
SILENCE_SECONDS = 30


def read_banking77(*, download: bool = True) -> pd.DataFrame:
    """Return 3,080 questions to a bank (``text``), each with one of 77 intents (``category``).

    This is the test split of Banking77, by PolyAI (Casanueva et al., 2020), under CC BY 4.0.

    Raises
    ------
    DatasetUnavailable
        If the data folder has no copy, and none could be downloaded.
    """

    def fetch() -> bytes:
        with urlopen(BANKING77_URL, timeout=SILENCE_SECONDS) as response:
            if not _is_banking77(content := response.read()):
                raise OSError("the file that arrived has the wrong checksum")
        return content

    remedy = f"Try again with a network connection, or save {BANKING77_URL} there."
    path = kept("text/banking77.csv", fetch, download, remedy)
    if not _is_banking77(path.read_bytes()):
        raise ValueError(f"{path} differs from Banking77. Delete it to download it again.")
    return pd.read_csv(path)


def _is_banking77(content: bytes) -> bool:
    return sha256(content).hexdigest() == BANKING77_SHA256


def embedded_banking77(download: bool) -> Dataset:
    """Return Banking77 as numbers. The embeddings are computed once, and kept beside the texts."""
    table = read_banking77(download=download)

    def embed() -> bytes:
        np.save(file := BytesIO(), embed_texts(table["text"]).astype(np.float32))
        return file.getvalue()

    remedy = "The embeddings need the encoder, and so download=True and a network connection."
    path = kept("text/banking77-minilm.npy", embed, download, remedy)
    X = np.load(path).astype(float)
    if X.shape != (len(table), ENCODER_FEATURES):
        raise ValueError(f"{path} does not hold Banking77's embeddings. Delete it to redo them.")
    intents, y = np.unique(table["category"].to_numpy(dtype=str), return_inverse=True)
    features = tuple(f"embedding {i}" for i in range(ENCODER_FEATURES))
    return Dataset("banking77", X, y, features, tuple(intents.tolist()), BANKING77_ABOUT)
