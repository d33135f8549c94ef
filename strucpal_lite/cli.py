"""The `strucpal` command. Each part of the package adds its own sub-commands."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from . import __version__
from .experiment import FoldsFailed
from .own_data import commands as own_data
from .paper import commands as paper
from .publishing import commands as publishing

INTERRUPTED = 130  # what shells report after Ctrl-C


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="strucpal", description="Probabilistic active learning.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    publishing.add_commands(commands)
    paper.add_commands(commands)
    own_data.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    args = build_parser().parse_args(argv)
    try:
        return args.run(args)
    except (ValueError, OSError, FoldsFailed) as error:
        print(f"strucpal: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("strucpal: interrupted. A run resumes when you repeat its command.", file=sys.stderr)
        return INTERRUPTED
