"""Repository, Binder and Colab buttons, shown only when the repository's URL is known."""

import os
import re
from collections.abc import Mapping

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

# Colab starts without our package and opens notebooks from GitHub only. So the Pages workflow
# pushes copies that begin with an install cell to this branch.
COLAB_BRANCH = "colab-notebooks"


def find_repository(configured: str, environment: Mapping[str, str]) -> str | None:
    """The URL set in _config.yml, else that of the repository GitHub Actions is building."""
    if configured:
        url = configured.removesuffix("/").removesuffix(".git")
        if not re.fullmatch(r"https://github\.com/[\w.-]+/[\w.-]+", url):
            raise ConfigError(
                f"repository.url must look like https://github.com/OWNER/NAME, got {configured!r}"
            )
        return url
    if environment.get("GITHUB_SERVER_URL") == "https://github.com":
        return f"https://github.com/{environment['GITHUB_REPOSITORY']}"
    return None


def pages_address(repository: str) -> str:
    """Where GitHub Pages serves a repository's site."""
    owner, name = repository.split("/")[-2:]
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"


def configure(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    url = find_repository(options["repository_url"], os.environ)
    if url is None:
        return
    if not options["repository_url"]:
        options["repository_branch"] = os.environ["GITHUB_REF_NAME"]
        config.html_baseurl = config.html_baseurl or pages_address(url)
    options.update(repository_url=url, use_repository_button=True)
    options["launch_buttons"].update(
        notebook_interface="jupyterlab",
        binderhub_url="https://mybinder.org",
        colab_url="https://colab.research.google.com",
    )


def mend_buttons(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    """Keep launch buttons to chapters with solutions, and send Colab to the copies made for it."""
    branch = app.config.html_theme_options["repository_branch"]
    groups = context.get("header_buttons", [])
    if not app.config.strucpal_solutions:  # the repository has them, and Binder would open them
        groups[:] = [g for g in groups if not g["label"].startswith(("launch", "source"))]
    for group in [group for group in groups if group.get("label") == "launch-buttons"]:
        if context["page_source_suffix"] != ".ipynb":
            groups.remove(group)
        for button in group["buttons"]:
            button["url"] = button["url"].replace(f"/blob/{branch}/", f"/blob/{COLAB_BRANCH}/")
