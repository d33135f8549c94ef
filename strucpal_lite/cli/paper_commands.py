"""The commands `strucpal fetch` and `strucpal reproduce`."""

import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..files import write_atomically

STUDY_NAMES = (
    "paper",
    "fresh-tuning",
    "retuned",
    "zscore",
    "variants",
    "densities",
    "strategies",
    "recommended",
)


def add_commands(commands: Any) -> None:
    fetch = commands.add_parser("fetch", help="download the paper's data sets into the data folder")
    fetch.set_defaults(run=_fetch)

    run = commands.add_parser("reproduce", help="run the paper's experiment, or resume it")
    run.set_defaults(run=_reproduce)
    run.add_argument("--out", required=True, type=Path, metavar="DIR", help="folder for the run")
    run.add_argument("--datasets", type=_names, metavar="a,b", help="default: the study's own")
    run.add_argument("--seeds", type=int, default=10, metavar="N", help="default: 10")
    run.add_argument("--jobs", type=int, default=-1, metavar="N", help="default: all cores")
    run.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    run.add_argument("--study", choices=STUDY_NAMES, default="paper", help="default: paper")


def _fetch(args: Namespace) -> int:
    from ..data.catalogue import CATALOGUE
    from ..data.folder import data_folder, read_table

    for name in CATALOGUE:
        print(f"{name}: {len(read_table(name, download=True))} rows", flush=True)
    print(f"All {len(CATALOGUE)} data sets are in {data_folder()}.")
    return 0


def _reproduce(args: Namespace) -> int:
    from ..checks import check_count
    from ..paper.studies import STUDIES, reproduce

    check_count(args.seeds, "--seeds")  # before any download
    results = reproduce(
        _available(args.datasets or STUDIES[args.study].datasets),
        study=args.study,
        seeds=args.seeds,
        out=args.out,
        jobs=args.jobs,
        scheduler=args.scheduler,
    )
    summary = results.summary()
    write_atomically(args.out / "summary.csv", summary.round(6).to_csv(index=False).encode())
    shown = summary[summary["labels"].isin([10, 20, 30, 60])]
    means = shown.pivot_table(index="learner", columns="labels", values="mean", sort=False)
    print(f"Mean accuracy over {', '.join(results.datasets)}:\n\n{means.round(3).to_string()}\n")
    print(f"The run is in {args.out}. Open it with strucpal_lite.load_results, or see summary.csv.")
    return 0


def _available(names: Sequence[str]) -> list[str]:
    """Load what can be loaded. After one failed download, we do not wait for the others."""
    from ..data import DatasetUnavailable, load_dataset

    found, skipped, reason = [], [], None
    for name in names:
        try:
            found.append(load_dataset(name, download=reason is None).name)
        except DatasetUnavailable as error:
            skipped.append(name)
            reason = reason or error
    if reason and not found:
        raise reason
    if reason:
        print(f"{reason}\nSkipped: {', '.join(skipped)}.", file=sys.stderr)
    return found


def _names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    if not names:
        raise ArgumentTypeError("name at least one data set")
    return names
