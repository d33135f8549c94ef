"""`python -m benchmarks.text` rewrites the stored Banking77 results of the chapter on text.

The experiment is the chapter's own code, so what the reader sees is what produced the numbers.
"""

import ast
from pathlib import Path

from tqdm import tqdm

from strucpal_lite.data.embeddings import ENCODER
from strucpal_lite.data.text import BANKING77_SHA256
from strucpal_lite.files import write_atomically
from strucpal_lite.publishing.chapters import read, tags

ROOT = Path(__file__).parents[2]
CHAPTER = ROOT / "notebooks" / "23-text-and-images.ipynb"
STORED = ROOT / "strucpal_lite" / "paper" / "stored" / "banking77.csv"
TASKS = 16
HEADER = f"""\
# format_version: 1
# Test accuracy in percent by number of labels, from text_study in {CHAPTER.name}
# texts: SHA-256 {BANKING77_SHA256}
# encoder: {ENCODER}
"""


def chapter_definitions() -> dict:
    """Return what the chapter's plain cells import and define, without running its experiments."""
    cells = [cell for cell in read(CHAPTER).cells if cell.cell_type == "code" and not tags(cell)]
    kinds = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef
    body = [node for c in cells for node in ast.parse(c.source).body if isinstance(node, kinds)]
    names: dict = {}
    exec(compile(ast.Module(body, []), CHAPTER.name, "exec"), names)
    return names


if __name__ == "__main__":
    study = chapter_definitions()["text_study"](tqdm(range(TASKS), unit="task"))
    write_atomically(STORED, (HEADER + study.to_csv(index=False, float_format="%.2f")).encode())
