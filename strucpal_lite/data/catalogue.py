"""The paper's nine real data sets: where they are on OpenML, what to expect, whom to credit."""

from typing import NamedTuple


class Source(NamedTuple):
    openml_id: int
    n_features: int
    class_sizes: tuple[int, ...]  # largest first
    about: str
    credit: str


CATALOGUE = {
    "australian": Source(
        40981, 14, (383, 307),
        "Credit card applications, granted or not. OpenML's six numeric columns hold ranks.",
        "the Statlog project; donated by Ross Quinlan",
    ),
    "glass": Source(
        41, 9, (76, 70, 29, 17, 13, 9),
        "Types of glass, from refractive index and chemistry.",
        "B. German, Home Office Forensic Science Service",
    ),
    "haberman": Source(
        43, 3, (225, 81),
        "Survival after breast cancer surgery.",
        "S. J. Haberman",
    ),
    "heart": Source(
        53, 13, (150, 120),
        "Heart disease, present or absent.",
        "the Statlog project",
    ),
    "phoneme": Source(
        1489, 5, (3818, 1586),
        "Nasal and oral vowels.",
        "Dominique Van Cappel, Thomson-Sintra; the ELENA project",
    ),
    "qsar": Source(
        1494, 41, (699, 356),
        "Whether a chemical is readily biodegradable, from molecular descriptors.",
        "Mansouri, Ringsted, Ballabio, Todeschini and Consonni",
    ),
    "steel": Source(
        1504, 33, (1268, 673),
        "Faults in steel plates: one of six named kinds, or another.",
        "Semeion Research Center, Rome, which asks to be cited",
    ),
    "vehicle": Source(
        54, 18, (218, 217, 212, 199),
        "Four kinds of vehicle, from their silhouettes.",
        "the Turing Institute, Glasgow, which requires credit; J. P. Siebert",
    ),
    "vertebral": Source(
        1523, 6, (150, 100, 60),
        "Normal spines, disk hernia and spondylolisthesis, from measurements of pelvis and spine.",
        "H. da Mota, G. Barreto and A. Neto",
    ),
}  # fmt: skip

# Other readings of a catalogue entry, and the file that each comes from.
VARIANTS = {"glass-6": "glass", "steel-no-leak": "steel"}

GLASS_CLASS = "build wind non-float"
STEEL_LEAK = ["V28", "V29", "V30", "V31", "V32", "V33"]

NOTES = {
    "glass": f'Two classes here, "{GLASS_CLASS}" against the rest; glass-6 has all six.',
    "steel": "It leaks: the class is 2 exactly when V28 to V33 are all 0. See steel-no-leak.",
    "steel-no-leak": "Without V28 to V33, which give the class away.",
}
