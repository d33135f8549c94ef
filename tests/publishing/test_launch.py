import pytest
from sphinx.errors import ConfigError

from strucpal_lite.publishing.launch import find_repository

ACTIONS = {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "owner/fork"}


@pytest.mark.parametrize("ending", ["", "/", ".git"])
def test_the_setting_wins(ending):
    url = "https://github.com/owner/course"
    assert find_repository(url + ending, ACTIONS) == url


def test_github_actions_names_the_repository():
    assert find_repository("", ACTIONS) == "https://github.com/owner/fork"


@pytest.mark.parametrize("environment", [{}, ACTIONS | {"GITHUB_SERVER_URL": "https://git.test"}])
def test_elsewhere_it_is_unknown(environment):
    assert find_repository("", environment) is None


def test_a_url_that_colab_could_not_open_is_refused():
    with pytest.raises(ConfigError, match="https://github.com/OWNER/NAME"):
        find_repository("git@github.com:owner/course.git", {})
