"""The paper's nine real data sets: where they are on OpenML, what to expect, whom to credit."""

from pathlib import Path

import pandas as pd

_SIZES = {"class_sizes": lambda text: tuple(map(int, text.split()))}  # largest first
_SOURCES = pd.read_csv(Path(__file__).with_suffix(".csv"), converters=_SIZES)
CATALOGUE = {source.name: source for source in _SOURCES.itertuples()}

# Other readings of a catalogue entry, and the file that each comes from.
VARIANTS = {"glass-6": "glass", "steel-no-leak": "steel"}

GLASS_CLASS = "build wind non-float"
STEEL_LEAK = ["V28", "V29", "V30", "V31", "V32", "V33"]

NOTES = {
    "glass": f'Two classes here, "{GLASS_CLASS}" against the rest; glass-6 has all six.',
    "steel": "It leaks: the class is 2 exactly when V28 to V33 are all 0. See steel-no-leak.",
    "steel-no-leak": "Without V28 to V33, which give the class away.",
}
