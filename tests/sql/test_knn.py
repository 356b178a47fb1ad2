import duckdb
import numpy as np
import polars as pl
import pytest

import recsql
from recsql.runtime.sqlfiles import script
from recsql.stages.predictors import bias
from tests.generated import BASE, fitted, frame, taste_groups
from tests.planted import training_of


@pytest.fixture
def con():
    with duckdb.connect() as con:
        con.execute(script("install"))
        con.from_arrow(frame(BASE).to_arrow()).create("base")
        yield con


def by_definition(matrix, side, form, neighbours):
    """The header's formulas, over a dense users × items matrix with NaN for no rating."""
    rated = ~np.isnan(matrix)
    biases = bias.train(training_of(np.c_[np.argwhere(rated), matrix[rated]]), bias.Options())
    baseline = biases.offset + biases.item_bias + biases.user_bias[:, None].astype(float)
    cells = matrix if form == "paper" else matrix - baseline
    if side == "item":
        cells, baseline, rated = cells.T, baseline.T, rated.T
    predicted = baseline.copy()
    for row in range(len(cells)):
        weights = {}
        for other in range(len(cells)):
            x, y = cells[[row, other]][:, rated[row] & rated[other]]
            if other != row and len(x) > 1 and (form == "strong" or np.ptp(x) * np.ptp(y)):
                x, y = (x - x.mean(), y - y.mean()) if form == "paper" else (x, y)
                pcc = x @ y / np.sqrt((x @ x) * (y @ y))
                if form == "paper" or pcc > 0:
                    weights[other] = pcc if form == "paper" else pcc * len(x) / (len(x) + 100)
        kept = sorted(weights, key=lambda other: -round(weights[other], 12))[:neighbours]
        for column in range(cells.shape[1]):
            voters = [other for other in kept if rated[other, column]]
            weight = sum(weights[other] for other in voters)
            total = sum(weights[other] * cells[other, column] for other in voters)
            if form == "strong":
                predicted[row, column] += total / (weight + 0.4)
            elif len(voters) > 1 and abs(weight) > 1e-9:
                predicted[row, column] = total / weight
    return (predicted.T if side == "item" else predicted).clip(1, 5)


@pytest.mark.parametrize("neighbours", [None, 4])
@pytest.mark.parametrize("form", ["strong", "paper"])
@pytest.mark.parametrize("side", ["item", "user"])
def test_predictions_equal_the_formula(con, side, form, neighbours):
    ratings = taste_groups(users=24, items=16, density=0.6)
    matrix = np.full((24, 16), np.nan)
    matrix[ratings["user_id"], ratings["item_id"]] = ratings["rating"]
    con.from_arrow(ratings.to_arrow()).create("ratings")
    con.execute(
        "CREATE TABLE pairs AS SELECT range // 16 AS user_id, range % 16 AS item_id FROM range(384)"
    )
    found = con.sql(
        "FROM recsql.knn_predict('ratings', 'pairs', ?, ?, ?)", params=[side, form, neighbours]
    ).pl()
    expected = by_definition(matrix, side, form, neighbours)
    assert found["predicted_rating"].to_numpy() == pytest.approx(expected.ravel(), abs=1e-5)


@pytest.mark.parametrize(
    ("side", "form"), [("item", "strong"), ("user", "strong"), ("item", "paper")]
)
def test_the_macro_predicts_what_a_fit_does(side, form):
    ratings = taste_groups(users=130, items=110, density=0.4)
    train, test = ratings.filter(pl.row_index() % 5 > 0), ratings.gather_every(5)
    con = fitted(train, predictor=f"{side}_knn", form=form, clustering="none")
    con.from_arrow(test.to_arrow()).create("pairs")
    found = con.sql("FROM recsql.knn_predict('reviews', 'pairs', ?, ?)", params=[side, form]).pl()
    expected = recsql.predict(con, test)["predicted_rating"].to_numpy()
    assert found["predicted_rating"].to_numpy() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("side", ["item", "user"])
def test_every_pair_comes_back_in_order_with_a_value(con, side):
    pairs = [("c", "x", 0), ("new", "new", 1), ("c", "x", 2), (None, "y", 3), ("a", "new", 4)]
    con.from_arrow(frame(pairs).rename({"rating": "note"}).to_arrow()).create("pairs")
    found = con.sql(f"FROM recsql.knn_predict('base', 'pairs', side := '{side}')").pl()
    assert found.select("user_id", "item_id", "note").rows() == pairs
    assert found["predicted_rating"].is_between(1, 5).sum() == 5
    assert found.row(1)[3:] == (
        pytest.approx(
            bias.train(
                training_of([(ord(u) % 4, ord(i) % 4, r) for u, i, r in BASE]), bias.Options()
            ).offset
        ),
        0,
    )


SCORED = """
    CREATE TABLE rule AS SELECT 4.5 AS alpha, 3.5 AS beta, 3.0 AS gamma;
    CREATE TABLE scored AS FROM (VALUES
        (1, 'e', 4.5, NULL), (1, 'd', 4.4, 2.9), (1, 'c', 3.5, 3.0), (1, 'b', 3.5, 5.0),
        (1, 'a', NULL, 5.0), (2, 'a', 3.4, 5.0)
    ) AS t (user_id, item_id, predicted_rating, cluster_average)
"""
PASSED = [(1, 1, "e", "high prediction"), (1, 2, "b", "cluster incentive")]
THIRD = (1, 3, "c", "cluster incentive")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("n := 2", PASSED),
        ("n := 9", [*PASSED, THIRD]),
        ("fill := true", [*PASSED, THIRD, (1, 4, "d", "fill"), (2, 1, "a", "fill")]),
    ],
)
def test_gated_lists(con, arguments, expected):
    lists = f"recsql.gated_lists('scored', 'rule', {arguments})"
    found = con.execute(f"{SCORED}; SELECT user_id, rank, item_id, reason FROM {lists}").fetchall()
    assert found == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("knn_predict('base', 'base', side := 'items')", "side must be item or user"),
        ("knn_predict('base', 'base', form := NULL)", "form must be strong or paper"),
        ("knn_predict('base', 'base', neighbours := 0)", "neighbours must be 1 or more"),
        ("gated_lists('scored', 'rule', n := 0)", "n must be 1 or more"),
        ("gated_lists('scored', 'two')", "thresholds must have one row, not 2"),
        ("gated_lists('scored', 'empty')", "thresholds must have one row, not 0"),
    ],
)
def test_bad_arguments_are_errors(con, call, message):
    con.execute(f"{SCORED}; CREATE VIEW two AS FROM rule, range(2)")
    con.execute("CREATE VIEW empty AS FROM rule LIMIT 0")
    with pytest.raises(duckdb.InvalidInputException, match=message):
        con.execute(f"FROM recsql.{call}").fetchall()
