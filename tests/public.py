"""The names that a module of the API page offers."""

from inspect import ismodule


def public_names(module):
    """Its `__all__`, or all that it imports if it does nothing else."""
    imported = [name for name, thing in vars(module).items() if not ismodule(thing)]
    return getattr(module, "__all__", [name for name in imported if not name.startswith("_")])
