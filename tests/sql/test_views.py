import json

import duckdb
import polars as pl
import pytest

import recsql
from tests.generated import BASE, frame, taste_groups
from tests.shopfile import shop_fixture  # noqa: F401
from tests.stockcli import VERSIONS, run_script

VIEWS = """
    models settings recommendations item_similarities user_clusters clusters cluster_traits
    cluster_favourites cluster_averages cluster_distances grid frontier metrics training_curves
    fit_stages stale_users staleness
""".split()  # noqa: SIM905
NEED_RATINGS = {"cluster_averages", "grid", "frontier", "metrics", "training_curves"}
EMPTY = {
    "shop": {"stale_users"},
    "purchases": {"stale_users", "cluster_traits", *NEED_RATINGS},
}


@pytest.fixture(scope="module")
def purchases(tmp_path_factory):
    path = tmp_path_factory.mktemp("views") / "purchases.duckdb"
    bought = taste_groups().filter(pl.col("rating") >= 4)
    with recsql.connect(path) as con:
        recsql.load(con, ratings=bought.select("user_id", item_id=pl.format("i{}", "item_id")))
        recsql.fit(con, clusters=4)
    return path


@pytest.fixture
def con(shop):
    with duckdb.connect(shop, read_only=True) as con:
        yield con


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("data", EMPTY)
def test_every_view_reads_alike_read_only_and_attached(request, version, data):
    path = request.getfixturevalue(data)
    queries = "".join(
        f"SELECT count(*) AS n, max(t::VARCHAR) AS row FROM @recsql.{view} AS t;\n"
        for view in VIEWS
    )
    direct = run_script(version, path, queries.replace("@", ""))
    decoys = "CREATE SCHEMA recsql; CREATE TABLE recsql.model_info (model VARCHAR);"
    decoys += "CREATE TABLE reviews (x INT); CREATE TABLE products (x INT);"
    attach = f"{decoys} ATTACH '{path}' AS z (READ_ONLY);\n"
    assert run_script(version, None, attach + queries.replace("@", "z.")) == direct
    empty = {view for view, [row] in zip(VIEWS, direct, strict=True) if not row["n"]}
    assert empty == EMPTY[data]


@pytest.mark.parametrize("view", VIEWS)
def test_views_are_flat_and_start_with_the_model(con, view):
    rows = con.sql(f"FROM recsql.{view}")
    assert rows.columns[0] == "model"
    plain = {"VARCHAR", "INTEGER", "BIGINT", "DOUBLE", "BOOLEAN", "TIMESTAMP"}
    assert {kind for _, kind, *_ in con.sql(f"DESCRIBE recsql.{view}").fetchall()} <= plain


@pytest.mark.parametrize("model", ["default", "plain"])
def test_stored_rows_equal_the_macros(con, model):
    stored = f"FROM recsql.recommendations WHERE model = '{model}' AND user_id = 42"
    live = f"FROM recsql.recommend(42, n := 20, model := '{model}')"
    columns = "SELECT rank, item_id, reason, title"
    assert (
        con.sql(f"{columns} {stored} ORDER BY 1").fetchall()
        == con.sql(f"{columns} {live}").fetchall()
    )
    similar = con.sql(
        "SELECT rank, similar_item_id, similarity, similar_title FROM recsql.item_similarities "
        f"WHERE model = '{model}' AND item_id = 7 AND rank <= 10 ORDER BY rank"
    ).fetchall()
    assert len(similar) == 10
    assert similar == con.sql(f"FROM recsql.similar_items(7, model := '{model}')").fetchall()


def test_settings_are_the_options(con):
    settings = dict(
        con.sql("SELECT option, value FROM recsql.settings WHERE model = 'default'").fetchall()
    )
    [(options,)] = con.sql("SELECT options FROM recsql.models WHERE model = 'default'").fetchall()
    assert list(settings) == list(json.loads(options))
    wanted = {"predictor": "cmf", "factors": "8", "min_precision": None}
    assert wanted.items() <= settings.items()


def test_clusters_match_a_count_from_the_users_own_table(con):
    counted = con.sql("""
        SELECT model, cluster, count(DISTINCT user_id), round(avg(stars), 6)
        FROM recsql.user_clusters JOIN reviews ON user_id = customer_id GROUP BY ALL ORDER BY ALL
    """).fetchall()
    clusters = con.sql("FROM recsql.clusters").pl()
    assert clusters.select("model", "cluster", "users", "mean_rating").rows() == counted
    assert clusters["share"].sum() == pytest.approx(2)
    assert clusters["favourite_items"].str.count_matches("; ").to_list() == [2] * 8


def test_favourites_are_a_groups_own_items_and_not_the_best_seller():
    rows = [(user, "best seller", 5) for user in range(40)]
    rows += [
        (user, f"{kind} {k}", 5 if user % 2 == side else 1)
        for user in range(40)
        for side, kind in enumerate(["even", "odd"])
        for k in range(3)
    ]
    with recsql.connect() as con:
        recsql.load(con, ratings=frame(rows))
        recsql.fit(con, predictor="bias", clusters=2)
        found = con.sql("SELECT favourite_items FROM recsql.clusters ORDER BY 1").fetchall()
        top = con.sql(
            "SELECT fans, share, overall_share FROM recsql.cluster_favourites WHERE rank = 1"
        )
        assert found == [("even 0; even 1; even 2",), ("odd 0; odd 1; odd 2",)]
        assert top.fetchall() == [(20, 1.0, 0.5)] * 2


@pytest.mark.parametrize(("gate", "condition"), [("gate", "true"), ("no gate", "alpha = beta")])
def test_the_frontier_is_the_cells_that_none_beats(con, gate, condition):
    unbeaten = con.sql(f"""
        WITH cells AS (
            SELECT DISTINCT "precision" AS p, recall AS r FROM recsql.grid
            WHERE model = 'plain' AND tp > 0 AND {condition}
        )
        FROM cells AS a
        WHERE NOT EXISTS (FROM cells AS b WHERE b.p >= a.p AND b.r >= a.r AND b.p + b.r > a.p + a.r)
        ORDER BY r
    """).fetchall()
    frontier = con.execute(
        """SELECT "precision", recall FROM recsql.frontier WHERE model = 'plain' AND gate = ?
        ORDER BY recall""",
        [gate],
    ).fetchall()
    assert len(unbeaten) > 5
    assert frontier == unbeaten


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("DELETE FROM r WHERE false", (0, 0, 0, 0, False)),
        ("INSERT INTO r VALUES ('d', 'x', 4), ('d', 'new', 2)", (2, 0, 0, 1, False)),
        ("INSERT INTO r VALUES ('a', 'x', 5)", (1, 0, 0, 1, False)),
        ("UPDATE r SET rating = 3 WHERE item_id = 'y'", (0, 2, 0, 2, False)),
        ("DELETE FROM r WHERE user_id = 'c'", (0, 0, 3, 1, False)),
        ("UPDATE recsql.thresholds SET gamma = 1.5", (0, 0, 0, 0, True)),
    ],
)
def test_staleness_counts_what_changed(change, expected):
    with recsql.connect() as con:
        con.from_arrow(frame(BASE).to_arrow()).create("r")
        recsql.load(con, ratings="r")
        recsql.fit(con, predictor="bias")
        con.execute(change)
        found = con.sql("SELECT * EXCLUDE (model, fitted_at) FROM recsql.staleness").fetchall()
    assert found == [(*expected, False)]


def test_a_model_of_purchases_is_not_stale(purchases):
    with duckdb.connect(purchases, read_only=True) as con:
        found = con.sql("SELECT stale_users, thresholds_changed FROM recsql.staleness").fetchall()
    assert found == [(0, False)]
