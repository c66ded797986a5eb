import kmedoids
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from helpers import CLARA, PAM, drdp, load_dataset
from helpers.clustering.medoids import pam as medoids


def column(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.fixture(params=["iris", "absenteeism", "grades", "wholesale"])
def table_and_r_values(request, crisp_reference):
    if request.param != "iris":
        request.getfixturevalue("paper_tables")
    return load_dataset(request.param).to_numpy(float), crisp_reference[request.param]


def test_pam_cost_is_that_of_r(table_and_r_values):
    X, r = table_and_r_values
    assert PAM(r["k"]).fit(X).inertia_ / len(X) == pytest.approx(r["pam_mean_distance"], rel=1e-9)


def test_clara_is_no_worse_than_r(table_and_r_values):
    X, r = table_and_r_values
    ours = [CLARA(r["k"], random_state=seed).fit(X).inertia_ / len(X) for seed in range(50)]
    theirs = r["clara_mean_distance_over_50_seeds"]
    assert np.mean(ours) <= theirs["mean"] + theirs["sd"] / 2


def test_pam_agrees_with_scikit_learn_extra(table_and_r_values):
    extra = pytest.importorskip("sklearn_extra.cluster", reason="runs in make test-conda")
    X, r = table_and_r_values
    theirs = extra.KMedoids(r["k"], method="pam", init="build").fit(X)
    assert PAM(r["k"]).fit(X).inertia_ == pytest.approx(theirs.inertia_, rel=1e-7)


@pytest.mark.parametrize("seed", range(20))
def test_pam_agrees_with_kmedoids_and_ignores_order_shift_scale_and_reflection(seed):
    rng = np.random.default_rng(seed)
    X, k = rng.normal(size=(rng.integers(40, 120), rng.integers(2, 6))), int(rng.integers(1, 7))
    cost = kmedoids.pam(cdist(X, X), k, init="build").loss
    for Y, factor in [
        (X, 1),
        (rng.permutation(X), 1),
        (X + 1e4, 1),
        (drdp(X), 1),
        (X * 1e-9, 1e-9),
    ]:
        assert PAM(k).fit(Y).inertia_ / factor == pytest.approx(cost, rel=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_pam_from_random_rows_ends_where_kmedoids_does_from_them(seed):
    X = np.random.default_rng(seed).normal(size=(80, 3))
    start = PAM(5, init="random", max_iter=0, random_state=seed).fit(X).medoid_indices_
    other = PAM(5, init="random", max_iter=0, random_state=seed + 1).fit(X).medoid_indices_
    assert set(start) != set(other)
    model = PAM(5, init="random", random_state=seed).fit(X)
    assert model.inertia_ == pytest.approx(kmedoids.pam(cdist(X, X), start).loss)


def test_pam_swaps_where_alternating_k_medoids_stalls():
    assert PAM(3).fit(column(0, 1, 2, 3, 4, 20, 21, 40, 41)).inertia_ == 8


@pytest.mark.parametrize(
    "model", [PAM(3), PAM(3, init="random", max_iter=0), CLARA(3, sample_size=3, random_state=0)]
)
def test_duplicates_empty_no_cluster(model):
    X = column(0, 0, 0, 0, 0, 5, 9)
    model.fit(X)
    assert model.inertia_ == 0
    assert (X[model.medoid_indices_] == model.cluster_centers_).all()
    assert set(model.labels_) == {0, 1, 2}


@pytest.mark.parametrize("seed", range(10))
def test_clara_keeps_its_best_sample(seed, monkeypatch):
    X, samples, draw = column(0, 1, 2, 10, 11, 12, 20, 21, 22), [], medoids._draw_sample
    monkeypatch.setattr(medoids, "_draw_sample", lambda *a: samples.append(draw(*a)) or samples[-1])
    model = CLARA(3, sample_size=4, random_state=seed).fit(X)
    costs = [cdist(X, PAM(3).fit(X[rows]).cluster_centers_).min(axis=1).sum() for rows in samples]
    assert model.sample_costs_.tolist() == costs
    assert model.inertia_ == min(costs) == cdist(X, X[model.medoid_indices_]).min(axis=1).sum()


def test_pam_refuses_a_large_table_and_names_clara():
    with pytest.raises(ValueError, match="at most 20,000 rows.*use CLARA"):
        PAM(2).fit(np.arange(20_001.0)[:, None])


@pytest.mark.parametrize("shift", [0, 0.1, 0.3, 0.7, 1.1, 2.3])
def test_rounding_does_not_decide_a_tie(shift):
    X = column(0, 0, 0, 0.1, 0.2, 0.2, 0.2) + shift
    assert PAM(2).fit_predict(X).tolist() == [0, 0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("seed", range(10))
def test_a_random_start_does_not_hang_on_the_last_bit_of_copies(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((12, 2))[rng.integers(12, size=80)]
    blurred = np.where(rng.random(X.shape) < 0.1, np.nextafter(X, 1), X)
    one, other = (PAM(6, init="random", max_iter=0, random_state=seed).fit(T) for T in (X, blurred))
    assert one.medoid_indices_.tolist() == other.medoid_indices_.tolist()
    assert len(np.unique(X[one.medoid_indices_], axis=0)) == 6
