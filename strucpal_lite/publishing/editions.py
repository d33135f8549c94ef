"""A teacher's own edition of the book: with fewer chapters, or without solutions."""

import os

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config

from strucpal_lite.publishing import course


def setup(app: Sphinx) -> None:
    app.add_config_value("strucpal_solutions", True, "env")
    # Late, so that sphinx-external-toc has read the table of contents.
    app.connect("config-inited", leave_out_teachers_pages, priority=950)
    app.connect("doctree-read", unlink_dropped_pages)


def leave_out_teachers_pages(app: Sphinx, config: Config) -> None:
    if os.environ.get(course.NO_SOLUTIONS):
        config.strucpal_solutions = False
    if config.strucpal_solutions:
        return
    files = [f"{page}.md" for page in course.FOR_TEACHERS]
    config.exclude_patterns = [*config.exclude_patterns, *files]
    for document in config.external_site_map.values():
        for tree in document.subtrees:
            tree.items = [item for item in tree.items if item not in (*course.FOR_TEACHERS, *files)]


def unlink_dropped_pages(app: Sphinx, doctree: nodes.document) -> None:
    """A link to a page that is not in this edition, or to a deleted chapter, becomes its text."""
    for link in list(doctree.findall(addnodes.pending_xref)):
        if link["reftype"] == "myst":
            target = link["reftarget"].partition("#")[0]
            unlisted = link["refdomain"] == "doc" and target not in app.env.found_docs
            if unlisted or target.endswith(".ipynb"):
                link.replace_self(link.children)
