"""Work that is shared among threads, and the large tables that are the only ones to reach it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from estimators import get_output, make_estimator, make_problem, parametrize_estimators
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import ThreadpoolController, threadpool_limits

import mlcore
from mlcore._core import blocks, threads
from mlcore._core.threads import map_parallel
from mlcore.kernels import algebra

BLAS = ThreadpoolController().select(user_api="blas")
with_blas = pytest.mark.skipif(not BLAS.info(), reason="this BLAS has no setting for threads")


def get_blas_thread_count(_=None):
    return {library["num_threads"] for library in BLAS.info()}


@pytest.fixture(autouse=True)
def three_threads():
    with threadpool_limits(3, "blas"):
        yield


@with_blas
def test_jobs_run_concurrently_and_return_in_order():
    together = threading.Barrier(3, timeout=30)
    answers = map_parallel(lambda i: (together.wait(), i)[1], range(9))
    assert answers == list(range(9))


@with_blas
def test_a_limit_on_blas_limits_our_threads_too():
    with threadpool_limits(1, "blas"):
        assert set(map_parallel(lambda _: threading.get_ident(), range(9))) == {
            threading.get_ident()
        }


@with_blas
def test_blas_limit_is_restored_after_an_error():
    assert map_parallel(get_blas_thread_count, range(5)) == [{1}] * 5
    with pytest.raises(ZeroDivisionError):
        map_parallel(lambda i: 1 / (i - 3), range(9))
    with ThreadPoolExecutor(4) as callers:
        sums = callers.map(lambda n: sum(map_parallel(abs, range(n))), range(200))
        assert list(sums) == [n * (n - 1) // 2 for n in range(200)]
    assert get_blas_thread_count() == {3}
    assert not threads._blas_lock.locked()


def test_a_job_within_a_job_starts_no_more_threads():
    def is_alone(_):
        return set(map_parallel(lambda _: threading.get_ident(), range(9))) == {
            threading.get_ident()
        }

    assert all(map_parallel(is_alone, range(9)))


def test_jobs_keep_the_callers_errstate():
    with np.errstate(over="raise"), pytest.raises(FloatingPointError):
        map_parallel(np.exp, [1e3] * 9)


@parametrize_estimators(skip=["HiddenMarkovModel", "StateSpaceModel"])  # their rows are dependent
def test_blocks_and_tiles_change_no_answer(cls, monkeypatch):
    X, y, _ = make_problem(cls)
    model, Q = make_estimator(cls).fit(X, y), np.random.default_rng(0).normal(size=(17_000, 3))
    if cls is mlcore.LatentDirichletAllocation:
        Q = np.floor(Q**2)
    elif cls is mlcore.DiffusionModel:  # it scores one row at a time
        Q = Q[:500]
    expected = np.concatenate([get_output(model, part) for part in np.array_split(Q, 100)])
    monkeypatch.setattr(blocks, "_BLOCK_ENTRIES", 2**9)
    monkeypatch.setattr(algebra, "MAX_SERIAL_ENTRIES", 1000)
    single = cls.__name__.startswith(("MLP", "ConvNet"))
    assert_allclose(get_output(model, Q), expected, rtol=0, atol=1e-4 if single else 1e-9)
    if hasattr(model, "classes_") and not single:
        assert_array_equal(model.predict(Q)[:500], model.predict(Q[:500]))


@pytest.mark.parametrize(
    ("model", "row_count"),
    [
        (mlcore.GaussianNB(), 100_000),
        (mlcore.LinearDiscriminantAnalysis(), 100_000),
        (mlcore.LinearRegression(), 100_000),
        (mlcore.LogisticRegression(), 100_000),
        (mlcore.KernelRidge(), 1500),
    ],
    ids=lambda value: type(value).__name__,
)
def test_large_fit_is_the_same_on_one_thread(model, row_count, rng):
    X = rng.normal(5, size=(row_count, 12))
    y = 1 * (X[:, 0] + rng.normal(size=row_count) > 5)
    expected = get_output(model.fit(X, y), X[:50])
    with threadpool_limits(1, "blas"):
        assert_allclose(get_output(model.fit(X, y), X[:50]), expected, atol=1e-9)


@parametrize_estimators(skip=["HiddenMarkovModel", "ProbabilisticPCA", "StateSpaceModel"])
@pytest.mark.parametrize("order", "CF")
def test_invalid_entry_in_a_large_matrix_is_reported(cls, order):
    """The skipped models accept missing values."""
    X, y, _ = make_problem(cls)
    model, Q = make_estimator(cls).fit(X, y), np.zeros((17_000, 3), order=order)
    for value, message in [(np.nan, "NaN"), (-np.inf, "infinite"), (1e200, "too large")]:
        for row in (0, 16_999):
            Q[row, 2] = value
            with pytest.raises(
                ValueError,
                match=f"({message}).* at row {row}, column 2|row {row}, column 2, {message}",
            ):
                get_output(model, Q)
            Q[row, 2] = 0
