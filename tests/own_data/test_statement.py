"""The verdict and the labels saved, on curves whose truth is known."""

from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from strucpal_lite.experiment.statistics import labels_saved
from strucpal_lite.own_data import Comparison

LABELS = np.arange(0, 61, 2)


def curves(speed, rng, noise=0.01):
    """Runs that learn `speed` times as fast as a reference, and so need 60 / speed labels."""
    return 0.95 - 0.5 * np.exp(-speed * LABELS / 50) + rng.normal(0, noise, (5, 5, len(LABELS)))


def comparison(active, random, guessing=0.5):
    runs = {"recommended + default": active, "random + default": random}
    results = SimpleNamespace(labels=LABELS, scores=lambda dataset, learner, metric: runs[learner])
    return Comparison(results, "accuracy", guessing)


@pytest.mark.parametrize(("active", "random", "truth"), [(2, 1, 30), (1, 1, 0), (1, 3, -40)])
def test_without_noise_the_saving_is_exact(active, random, truth):
    rng = np.random.default_rng(0)
    saving = labels_saved(curves(active, rng, 0), curves(random, rng, 0), LABELS)
    assert saving == (truth, truth - 2, truth + 2)


@pytest.mark.parametrize("saved", [-13, 1, 8, 17])
def test_a_saving_between_two_batches_is_interpolated(saved):
    labels = np.arange(0, 61, 10)
    random = np.broadcast_to(0.5 + 0.004 * labels, (5, 5, len(labels)))
    assert labels_saved(random + 0.004 * saved, random, labels).labels == saved


def test_the_sentence_on_savings():
    rng = np.random.default_rng(0)
    assert str(comparison(curves(3, rng, 0), curves(1, rng, 0))).splitlines()[-1] == (
        "Labels saved: about 40 of 60 (95% interval: 38 to 42). Active learning needed about "
        "20 labels for the 79.9% that random sampling reached with 60."  # 0.95 - 0.5 exp(-1.2)
    )


def test_the_figure_shows_the_mean_curves_and_their_difference():
    rng = np.random.default_rng(0)
    active, random = curves(2, rng), curves(1, rng)
    figure = comparison(active, random).plot()
    assert plt.fignum_exists(figure.number)  # or a notebook would not show it
    plt.close(figure)
    drawn = [line.get_ydata() for line in (*figure.axes[0].lines, figure.axes[1].lines[0])]
    np.testing.assert_allclose(drawn, 100 * np.mean([active, random, active - random], (1, 2)))


def test_with_noise_the_interval_covers_the_truth_and_the_estimate_is_unbiased():
    rng = np.random.default_rng(0)
    saved, low, high = np.transpose(
        [labels_saved(curves(1.5, rng, 0.03), curves(1, rng, 0.03), LABELS) for _ in range(20)]
    )
    assert np.mean((low <= 20) & (high >= 20)) >= 0.95
    assert abs(saved.mean() - 20) < 1.5 and np.mean(high - low) < 25


@pytest.mark.parametrize(
    ("active", "random", "verdict", "phrases"),
    [
        (2, 1, "helped", ["learning helped", "points above", "Active learning needed"]),
        (1, 2, "hurt", ["did worse", "points below", "Random sampling needed"]),
        (1, 1, "no clear difference", ["no clear difference", "interval includes zero"]),
        (0, 0, "no clear difference", ["Labels saved: unknown"]),
    ],
)
def test_the_words_follow_the_numbers(active, random, verdict, phrases):
    rng = np.random.default_rng(1)
    found = comparison(curves(active, rng, 0.003), curves(random, rng, 0.003))
    assert found.verdict == verdict
    assert [phrase for phrase in phrases if phrase not in str(found)] == []
    advice = {2: "Use active learning", 1: "Label rows at random", 0: "Do not start yet"}[active]
    advice = "Do what is easier" if active == random == 1 else advice
    assert str(found).startswith(advice)


def test_a_saving_that_could_be_nearly_anything_is_unknown():
    rng = np.random.default_rng(0)
    found = comparison(curves(12, rng, 0.01), curves(5, rng, 0.01))  # both flat by the end
    saved, low, high = found.labels_saved
    assert found.verdict == "helped" and -60 < low < 0 < saved < high
    assert str(found).endswith(
        "Labels saved: unknown. The curves end too flat or too noisy to tell."
    )
