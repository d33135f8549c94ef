"""`python -m strucpal_lite.paper [STUDY ...]` rewrites the stored runs; by default, all.

The diagnostics go by the name "diagnostics".
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ..experiment.store import SCORES, SETTINGS
from .diagnostics import STORED_DIAGNOSTICS, diagnose
from .studies import STORED, STUDIES, reproduce


def rewrite(study: str) -> None:
    # A new folder each time: resuming would keep folds computed by the code before a change.
    with TemporaryDirectory() as folder:
        print(study, reproduce(study=study, out=folder))
        (STORED / study).mkdir(parents=True, exist_ok=True)
        for name in (SETTINGS, SCORES):
            shutil.copy(Path(folder, name), STORED / study)


if __name__ == "__main__":
    for name in sys.argv[1:] or [*STUDIES, "diagnostics"]:
        if name == "diagnostics":
            diagnose().round(4).to_csv(STORED_DIAGNOSTICS, index=False)
        else:
            rewrite(name)
