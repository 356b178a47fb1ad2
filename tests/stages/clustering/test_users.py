import duckdb
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from recsql.errors import OptionError
from recsql.runtime.threads import limit_threads
from recsql.stages.clustering import METHODS, cluster_users, embedding
from tests.planted import planted_groups, training_of
from tests.sql.test_similarity import connection_with

ROWS, GROUP = planted_groups([150, 100, 50])
DATA = training_of(ROWS)
AWKWARD = {
    "one rating": [(0, 0, 3)],
    "three users": [(0, 0, 5), (0, 1, 3), (1, 0, 4), (1, 1, 2), (1, 2, 5), (3, 1, 1), (3, 2, 4)],
    "a rating each": [(user, user % 7, 1 + user % 5) for user in range(40)],
    "nothing shared": [(user, user, 1 + user % 5) for user in range(40)],
    "everyone rates 3": [(user, item, 3) for user in range(30) for item in range(6)],
    "one item": [(user, 0, 1 + user % 5) for user in range(200)],
}


@pytest.fixture(scope="module")
def con():
    return duckdb.connect()


def agreement(labels, group):
    """The share of users in the right cluster, under the best pairing of clusters with groups."""
    table = np.zeros((labels.max() + 1, group.max() + 1))
    np.add.at(table, (labels, group), 1)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(group)


@pytest.mark.parametrize("method", ["spectral", "fcm"])
@pytest.mark.parametrize(
    ("sizes", "settings", "least"),
    [
        ([30, 30], {"n_items": 30, "each": 20}, 0.95),
        ([100] * 8, {"each": 40}, 0.95),
        ([700, 200, 60, 40], {"each": 40}, 0.95),
        ([600] * 3, {"n_items": 600, "each": 10, "rating": 1.0}, 0.85),
        ([150] * 4, {"rating": 0, "picking": 1.0}, 0.95),
        ([150] * 5, {"rating": 0.5, "picking": 1.0}, 0.95),
        ([600], {}, 1),
    ],
)
def test_planted_groups_and_their_number_are_found(method, sizes, settings, least):
    rows, group = planted_groups(sizes, **settings)
    labels = cluster_users(training_of(rows), method, "auto").labels
    assert labels.max() + 1 == len(sizes)
    assert agreement(labels, group) >= least


@pytest.mark.parametrize("form", ["strong", "paper"])
def test_purchases_are_grouped_by_what_was_picked(form):
    rows, group = planted_groups([100] * 3, picking=1.0)
    data = training_of([(user, item, 1) for user, item, _ in rows], scale=None)
    assert agreement(cluster_users(data, "spectral", 3, form).labels, group) > 0.95


def test_rating_groups_win_over_interests_that_cut_across_them():
    rows, _ = planted_groups([100] * 6, each=40, rating=0, picking=1.5)
    rng = np.random.default_rng(1)
    group, liking = rng.integers(2, size=600), rng.choice([-0.7, 0.7], (2, 200))
    rows[:, 2] += liking[group[rows[:, 0].astype(int)], rows[:, 1].astype(int)]
    assert agreement(cluster_users(training_of(rows), "spectral", 2).labels, group) > 0.95


@pytest.mark.parametrize(("shift", "opposed"), [(25, False), (0, True)])
def test_groups_that_also_differ_in_how_much_they_rate_are_found(shift, opposed):
    rng = np.random.default_rng(0)
    rows = [
        (user, item + shift * (user % 2), 1 + 4 * ((item + opposed * user) % 2))
        for user in range(200)
        for item in rng.choice(50, 10 + 10 * (user % 2), replace=False)
    ]
    assert agreement(cluster_users(training_of(rows)).labels, np.arange(200) % 2) > 0.98


def test_busy_users_are_not_a_taste_group():
    rows, _ = planted_groups([1500], n_items=100, each=64, rating=0)
    assert not cluster_users(training_of(rows)).labels.any()


def test_disconnected_users_are_told_apart():
    rows, _ = planted_groups([60], n_items=40, each=15)
    data = training_of(np.vstack([rows + np.array([60 * part, 40 * part, 0]) for part in range(3)]))
    assert agreement(cluster_users(data, "spectral", 3).labels, np.arange(180) // 60) == 1


@pytest.mark.parametrize("form", ["strong", "paper"])
def test_users_outside_the_sample_are_placed(form, monkeypatch):
    monkeypatch.setattr("recsql.stages.clustering.users.SAMPLE_RATINGS", len(ROWS) // 2)
    monkeypatch.setattr(embedding, "PEARSON_SAMPLE", 150)
    assert agreement(cluster_users(DATA, "spectral", 3, form).labels, GROUP) > 0.85


def test_a_large_second_round_places_newcomers_in_the_first_rounds_embedding(monkeypatch):
    early = training_of(ROWS[ROWS[:, 0] % 6 > 0], shape=(DATA.n_users, DATA.n_items))
    first = cluster_users(early, "spectral", 3)
    assert cluster_users(DATA, "spectral", 3, previous=first).spaces is not first.spaces
    monkeypatch.setattr("recsql.stages.clustering.users.SETTLED_RATINGS", 0)
    second = cluster_users(DATA, "spectral", 3, previous=first)
    assert second.spaces is first.spaces
    assert agreement(second.labels, GROUP) > 0.95


@pytest.mark.parametrize("form", ["strong", "paper"])
def test_fuzzy_c_means_does_not_collapse(form):
    found = cluster_users(DATA, "fcm", 10, form)
    assert found.labels.max() == 9
    assert 0.4 < found.membership.mean() < 0.95
    assert found.membership.std() > 0.05


def test_distances_are_the_macros_and_smallest_within_a_cluster():
    found = cluster_users(DATA, "spectral", 3)
    query = "SELECT a::INT, b::INT, 1 - pcc FROM recsql.user_pcc('ratings') WHERE pcc IS NOT NULL"
    a, b, distance = connection_with(ROWS.tolist()).sql(query).fetchnumpy().values()
    low, high = np.sort([found.labels[a], found.labels[b]], axis=0)
    for first, second in np.ndindex(3, 3):
        cell = (low == min(first, second)) & (high == max(first, second))
        assert found.distances[first, second] == pytest.approx(distance[cell].mean(), abs=1e-5)
    assert found.distances.argmin(axis=1).tolist() == [0, 1, 2]


def test_the_map_shows_the_clusters():
    found = cluster_users(DATA, "spectral", 3)
    centres = np.array([found.position[found.labels == label].mean(axis=0) for label in range(3)])
    nearest = np.linalg.norm(found.position[:, None] - centres, axis=2).argmin(axis=1)
    assert np.mean(nearest == found.labels) > 0.9


@pytest.mark.parametrize(("method", "sizes"), [("none", [300]), ("random", [75] * 4)])
def test_the_controls_ignore_taste(method, sizes):
    labels = cluster_users(DATA, method, 4).labels
    assert np.bincount(labels).tolist() == sizes
    assert agreement(labels, GROUP) <= 0.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("form", ["strong", "paper"])
def test_awkward_data_gives_well_formed_clusters(name, method, form):
    data = training_of(AWKWARD[name])
    for clusters in (1, 10, "auto"):
        found = cluster_users(data, method, clusters, form)
        sizes = np.bincount(found.labels[found.labels >= 0])
        assert np.array_equal(found.labels < 0, data.by_user.counts == 0)
        assert sizes.all() and (np.diff(sizes) <= 0).all()
        assert clusters == "auto" or len(sizes) <= clusters
        assert found.distances.shape == (len(sizes), len(sizes))
        assert found.position.shape == (data.n_users, 2)
        assert all(np.isfinite(part).all() for part in found[:4])


def test_users_who_cannot_be_told_apart_share_a_cluster():
    assert not cluster_users(training_of(AWKWARD["everyone rates 3"]), "spectral", 10).labels.any()


def test_row_order_and_threads_change_nothing():
    with limit_threads(1):
        first = cluster_users(training_of(ROWS[::-1]), "spectral", 7).labels
    assert np.array_equal(first, cluster_users(DATA, "spectral", 7).labels)


def test_an_unknown_method_is_refused():
    with pytest.raises(OptionError, match="spectral, fcm"):
        cluster_users(DATA, "dbscan")
