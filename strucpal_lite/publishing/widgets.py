"""Which form of a widget the pages show.

A widget's output comes in several forms. The book drops the one that needs a kernel and scripts
from other hosts, and keeps the HTML form, which a script of runtime.py brings to life.
"""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from strucpal_lite.explorers.widget import WIDGET_VIEW


def setup(app: Sphinx) -> None:
    app.connect("config-inited", turn_off_kernel_widgets)
    app.connect("doctree-read", warn_about_dead_widgets)


def turn_off_kernel_widgets(app: Sphinx, config: Config) -> None:
    config.nb_mime_priority_overrides = [
        *config.nb_mime_priority_overrides,
        ("*", WIDGET_VIEW, None),
    ]
    config.nb_ipywidgets_js = {}


def warn_about_dead_widgets(app: Sphinx, doctree: nodes.document) -> None:
    """Warn where a widget would silently be printed as its repr."""
    for output in doctree.findall(nodes.container):
        if output.get("nb_element") != "mime_bundle":
            continue
        forms = {form["mime_type"] for form in output.children if isinstance(form, nodes.Element)}
        if forms == {WIDGET_VIEW, "text/plain"}:
            logging.getLogger(__name__).warning(
                "This widget has no HTML or image form, so the book would show it as text. "
                "Give it one, or tag the cell remove-output.",
                location=output,
            )
