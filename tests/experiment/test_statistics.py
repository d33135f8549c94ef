import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import RepeatedKFold

from strucpal_lite.experiment import (
    area_under_curve,
    compare_across_datasets,
    labels_to_reach,
    mean_ranks,
    paired_difference,
)


def test_area_is_the_average_height():
    # 10 labels at a height of 0.6, then 30 at 0.8
    assert area_under_curve([0.5, 0.7, 0.9], [0, 10, 40]) == pytest.approx(0.75)


def test_labels_to_reach_takes_the_first_crossing():
    curves = [[0.5, 0.8, 0.7, 0.9], [0.1, 0.2, 0.3, 0.4]]
    assert labels_to_reach(curves, [0, 5, 10, 15], 0.8).tolist() == [5, np.inf]


def test_a_paired_difference_by_hand():
    # Differences 1, 2, 3, 6: variance 14/3, times (1/4 + 1/1). t with 3 degrees of freedom: 3.1824.
    estimate, error = paired_difference([[2, 3], [4, 7]], np.ones((2, 2))), np.sqrt(35 / 6)
    assert estimate[:3] == pytest.approx([3, 3 - 3.1824 * error, 3 + 3.1824 * error], abs=1e-3)
    assert paired_difference(
        [[2, 3], [4, 7]], np.ones((2, 2)), 1 - estimate.p_value
    ).low == pytest.approx(0, abs=1e-7)


def test_the_interval_covers_the_truth_where_the_plain_t_test_does_not():
    """Two equally good classifiers, each right on a random half of 100 rows."""
    rng = np.random.default_rng(0)
    folds = [test for _, test in RepeatedKFold(n_repeats=10, random_state=0).split(range(100))]
    ours, plain = [], []
    for _ in range(300):
        a, b = (rng.random((2, 100)) < 0.5)[:, folds].mean(axis=-1)
        ours.append(paired_difference(a.reshape(10, 5), b.reshape(10, 5)).p_value < 0.05)
        plain.append(stats.ttest_rel(a, b).pvalue < 0.05)
    assert 0.01 < np.mean(ours) < 0.13 and np.mean(plain) > 0.4


def test_four_like_data_sets_halve_the_interval():
    a, b = np.random.default_rng(0).random((2, 10, 5))
    one, four = paired_difference(a, b), paired_difference([a] * 4, [b] * 4)
    assert four.mean == pytest.approx(one.mean)
    assert four.high - four.low == pytest.approx((one.high - one.low) / 2)


def test_equal_scores_differ_by_nothing():
    assert paired_difference(np.ones((2, 5)), np.ones((2, 5))) == (0, 0, 0, 1)


def test_wilcoxon_and_holm_by_hand():
    base = np.linspace(0.5, 0.9, 6)
    table = pd.DataFrame({"a": base + np.arange(1, 7) / 100, "b": base, "c": base})
    pairs = compare_across_datasets(table)
    # Six wins of six: 2 / 2**6, and Holm multiplies the smallest of three by 3.
    assert pairs["p_value"].tolist() == pytest.approx([1 / 32, 1 / 32, 1])
    assert pairs["p_holm"].tolist() == pytest.approx([3 / 32, 3 / 32, 1])
    assert mean_ranks(table).to_dict() == {"a": 1, "b": 2.5, "c": 2.5}


@pytest.mark.parametrize(
    "call",
    [
        lambda: paired_difference(np.ones(50), np.ones(50)),
        lambda: paired_difference(np.ones((2, 5)), np.ones((5, 2))),
        lambda: paired_difference(np.ones((2, 5)), np.ones((2, 5)), confidence=95),
        lambda: area_under_curve([0.5], [10]),
        lambda: compare_across_datasets(pd.DataFrame({"a": [1, np.nan], "b": [1, 2]})),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(ValueError):
        call()
