"""The compiled arithmetic that NMF, FCM and the indexes share, against NumPy's."""

import numpy as np
import pytest
from numba import TypingError, njit
from numpy.testing import assert_allclose

from helpers._core.lanes import store
from helpers._core.products import add_inner_products, product_tile
from helpers.perturbation._updates import _log


@njit
def write_tile(A, B, out, i, j):
    for r, line in enumerate(product_tile(A, B, i, j)):
        store(line, out, i + r, j)


@pytest.mark.parametrize("inner", [1, 3, 10, 37])
def test_a_tile_is_that_part_of_the_product_and_no_more(inner):
    rng = np.random.default_rng(inner)
    A, B, out = rng.normal(size=(9, inner)), rng.normal(size=(inner + 2, 21)), np.zeros((9, 21))
    write_tile(A, B, out, 3, 5)
    expected = np.zeros_like(out)
    expected[3:7, 5:13] = (A @ B[:inner])[3:7, 5:13]
    assert_allclose(out, expected, rtol=1e-13, atol=1e-14)


@pytest.mark.parametrize("B", [np.ones((2, 16))[:, ::2], np.ones((2, 8), np.float32)])
def test_lanes_refuse_an_array_that_they_would_misread(B):
    with pytest.raises((TypeError, TypingError), match="C-contiguous"):
        write_tile(np.ones((4, 2)), B, np.zeros((4, 8)), 0, 0)


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_inner_products_are_added_once(rows):
    rng = np.random.default_rng(rows)
    A, B, out = rng.random((rows, 43)), rng.random((8, 43)), np.ones((rows, 9))
    add_inner_products(A, B, out)
    assert_allclose(out, 1 + np.c_[A @ B.T, np.zeros(rows)], rtol=1e-14)


def test_the_series_gives_the_logarithm():
    rng = np.random.default_rng(0)
    q = np.r_[10 ** rng.uniform(-200, 200, 500), 1 + rng.normal(0, 1e-6, 50), 1, 2**0.5, 0.5**0.5]
    assert_allclose([_log(one) for one in q], np.log(q), rtol=1e-15)
