"""Writing a file so that it is either whole or not there."""

import os
from pathlib import Path
from uuid import uuid4

PARTIAL = ".partial"


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside `path`, then rename: a crash or a full disk never leaves half a file."""
    partial = path.with_name(f".{path.name}.{uuid4().hex}{PARTIAL}")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
