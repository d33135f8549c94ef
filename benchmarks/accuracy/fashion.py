"""Make the stored runs that `strucpal_lite.data.load_fashion_runs` reads.

    pip install -e . torch transformers
    python -m benchmarks.fashion [FOLDER]

The experiment is the chapter's own code. The photographs come from OpenML, or from a FOLDER with
Fashion-MNIST's original files, such as Debian's /usr/share/datasets/fashion-mnist.
"""

import ast
import gzip
import json
import sys
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import numpy as np

from strucpal_lite.data.extracts import FOLDER, FORMAT_VERSION
from strucpal_lite.publishing.chapters import read, tags

CHAPTER = Path(__file__).parents[2] / "notebooks" / "24-deep-active-learning.ipynb"
CREDIT = (
    "The photographs and their classes are from Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017, "
    "arXiv 1708.07747). Copyright 2017 Zalando SE, MIT licence."
)
CLASSES = [
    "T-shirt",
    "trousers",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "ankle boot",
]
RULES = ["random", "entropy", "margin", "dropout BALD", "ensemble BALD", "BADGE", "drawn BALD"]


def chapter_code():
    """The imports and functions of the chapter's plain cells, without comments or docstrings."""
    cells = [cell for cell in read(CHAPTER).cells if cell.cell_type == "code" and not tags(cell)]
    nodes = [node for cell in cells for node in ast.parse(cell.source).body]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    for function in functions.values():
        function.body = function.body[bool(ast.get_docstring(function)) :]
    return imports, functions


def study_source():
    """The text of `study`, and of each function of the chapter that it needs."""
    functions, needed = chapter_code()[1], ["study"]
    for name in needed:
        used = {node.id for node in ast.walk(functions[name]) if isinstance(node, ast.Name)}
        needed += sorted(used & functions.keys() - set(needed))
    return "\n\n".join(ast.unparse(functions[name]) for name in needed)


def definitions():
    """Return the chapter's functions by name. Those that use a network need `with_torch`."""
    (imports, functions), names = chapter_code(), {}
    exec(ast.unparse(ast.Module([*imports, *functions.values()], [])), names)
    return names


def with_torch(names):
    import torch

    torch.set_num_threads(1)  # the order of a sum, and so the result, depends on the threads
    names.update(torch=torch, nn=torch.nn)
    return names


def read_original(folder):
    """What the chapter's `download` returns, from the files as Zalando publishes them."""

    def numbers(name, header):
        content = gzip.decompress(Path(folder, f"train-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(content, np.uint8, offset=header)

    photos = numbers("images-idx3", 16).reshape(-1, 28, 28)
    return photos[:5000], numbers("labels-idx1", 8)[:5000].astype(int)


def store(runs, photos, y, source):
    examples = [np.flatnonzero(y == c)[:3] for c in range(10)]
    first_asked = runs["asked"][0, :, 0].reshape(len(RULES), 5, 100)[:, 1:, :8]
    shown = np.union1d(examples, first_asked)
    about = {
        "format_version": FORMAT_VERSION,
        "credit": CREDIT,
        "photos_sha256": sha256(photos.tobytes()).hexdigest(),
        "versions": {name: version(name) for name in ("torch", "transformers")},
        "source": source,
    }
    np.savez_compressed(
        stored := FOLDER / "fashion.npz",
        **runs | {"first_p": runs["first_p"].astype(np.float16)},
        about=json.dumps(about),
        classes=CLASSES,
        rules=RULES,
        y=y.astype(np.int8),
        shown=shown,
        photos=photos[shown],
    )
    print(f"Wrote {stored}")


if __name__ == "__main__":
    source, chapter = study_source(), with_torch(definitions())
    photos, y = read_original(sys.argv[1]) if sys.argv[1:] else chapter["download"]()
    store(chapter["study"](photos, y, RULES), photos, y, source)
