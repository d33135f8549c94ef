"""The measured reactions, and the script that stores them."""

import runpy
import tarfile
from pathlib import Path

from strucpal_lite.data import load_reactions

SCRIPT = Path(__file__).with_name("extract_reactions.py")


def test_each_combination_of_ingredients_has_at_most_one_yield(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reactions = load_reactions()
    factors = reactions.drop(columns="yield")
    counts = {"ligand": 4, "additive": 22, "base": 3, "halide": 15}
    assert factors.nunique().to_dict() == (factors.max() + 1).to_dict() == counts
    assert len(reactions) == 3955
    assert not factors.duplicated().any()
    assert reactions["yield"].between(0, 100).all()
    assert round(reactions["yield"].mean(), 2) == 33.09  # the mean of gauche's table


def test_the_script_keeps_each_yield_with_its_ingredients(tmp_path):
    script = runpy.run_path(str(SCRIPT))
    table = tmp_path / "table.csv"
    table.write_text("ligand,additive,base,aryl halide,rxn,yield\nP,C,N,I,r,70.416\nC,O,N,Br,r,1\n")
    with tarfile.open(tmp_path / "source.tar.gz", "w:gz") as archive:
        archive.add(table, script["MEMBER"])
    extracted = script["extract"](tmp_path / "source.tar.gz")
    assert extracted.to_numpy().tolist() == [[0, 1, 0, 0, 1], [1, 0, 0, 1, 70.42]]
