"""A hidden file beside a table, for what its cells cannot tell. It never holds a label."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...files import write_atomically

FORMAT_VERSION = 1


@contextmanager
def memo(table: Path) -> Iterator[dict[str, Any]]:
    """Facts to read and change. A memo that is missing, damaged or of another format has none."""
    path, facts = table.with_name(f".{table.name}.strucpal.json"), {}
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (stored := json.loads(path.read_bytes()))["format_version"] == FORMAT_VERSION:
            facts = stored
    yield facts
    with suppress(OSError):  # such as in a folder that may only be read
        write_atomically(path, json.dumps(facts | {"format_version": FORMAT_VERSION}).encode())
