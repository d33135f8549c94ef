"""From messages or abstracts to numbers, such that similar texts lie close together."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np
from scipy.linalg import polar
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from tqdm import tqdm

from ..checks import Floats
from .folder import DatasetUnavailable, data_folder

ENCODER = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model as ONNX, so without PyTorch
ENCODER_FEATURES = 384

# Pieces of words beat whole words, and 32 components beat 64, on Banking77's development intents.
PIECES, COMPONENTS = (3, 5), 32
LENGTH = 2_000  # characters read from each text
SAMPLE = 5_000  # texts from which the pieces and components are learned
SENTENCE = 6  # words; shorter texts, such as names, get fewer components and so weigh less
FEW_COMPONENTS = 8
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def mean_words(texts: Iterable[str]) -> float:
    """Chinese, Japanese and Thai have no spaces. There, two characters count as a word."""
    return float(np.mean([len(t.split()) + len(UNSPACED.findall(t)) / 2 for t in texts]))


def tfidf(texts: list[str], *, progress: bool) -> Floats:
    """Return the leading components of the TF-IDF weights of pieces of words."""
    texts = [text[:LENGTH] for text in texts]
    sample = sorted(texts, key=lambda text: crc32(ascii(text).encode()))[:SAMPLE]
    lengths = (1, 2) if np.mean([bool(UNSPACED.search(t)) for t in sample]) > 0.5 else PIECES
    pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=lengths, sublinear_tf=True)
    weights = pieces.fit_transform(sample)
    size = min(COMPONENTS if mean_words(sample) >= SENTENCE else FEW_COMPONENTS, *weights.shape)
    solver = "arpack" if size < min(weights.shape) else "randomized"  # each is exact there
    axes = TruncatedSVD(size, algorithm=solver, random_state=0).fit(weights).components_.T
    # The learner gives each column the same spread, which would blow up the minor components. A
    # rotation keeps all distances, and leaves the spreads about equal. Turning toward directions
    # that the pieces themselves fix keeps one edited text from changing the numbers of all others.
    fixed = FeatureHasher(size).transform({piece: 1} for piece in pieces.get_feature_names_out())
    axes = axes @ polar(axes.T @ fixed)[0]
    starts = tqdm(range(0, len(texts), 500), "texts", leave=False, delay=2, disable=not progress)
    return normalize(np.vstack([pieces.transform(texts[i : i + 500]) @ axes for i in starts]))


def embed_texts(texts: Iterable[str], *, progress: bool = True) -> Floats:
    """Return 384 numbers for each English text, such that similar meanings lie close together.

    The rows have length 1. The encoder is all-MiniLM-L6-v2, which reads only the start of a long
    text. It is downloaded once (87 MB) into the data folder, and runs on this machine.
    """
    if isinstance(texts, str):
        raise TypeError("texts must be a list of texts, not one text. Write [text].")
    texts = list(texts)
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"texts[{position}] is {text!r}, not a text. Use '' for a missing one.")
    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    except ImportError as error:
        raise ImportError(
            "Embedding texts needs the extra 'text': pip install 'strucpal-lite[text]'"
        ) from error

    if ENCODER not in (model["model"] for model in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            ENCODER,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=ENCODER),
            dim=ENCODER_FEATURES,
        )
    folder = data_folder() / "models"
    try:
        encoder = TextEmbedding(ENCODER, cache_dir=str(folder))
    except ValueError as error:
        raise DatasetUnavailable(
            f"The sentence encoder {ENCODER} could not be downloaded or loaded. Delete {folder} "
            "and try again with a network connection, or copy it from a machine that has it."
        ) from error
    rows = tqdm(
        encoder.embed(texts, batch_size=32),
        "embedding",
        len(texts),
        leave=False,
        unit="text",
        disable=not progress,
    )
    return np.array(list(rows), dtype=float).reshape(len(texts), ENCODER_FEATURES)
