"""The peers' side of each benchmark. It runs in their own Python, and knows nothing of recsql.

`python peers.py TASK SETTINGS` reads train.npy and test.npy (user, item, rating) and writes
result.npz. A task that tunes does so on a tenth of the training rows.
"""

import json
import re
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

TRAIN, TEST = (
    pd.DataFrame(np.load(f"{name}.npy"), columns=["user", "item", "rating"]).astype(
        {"user": np.int32, "item": np.int32}
    )
    for name in ("train", "test")
)
SHAPE = tuple(int(max(TRAIN[c].max(), TEST[c].max())) + 1 for c in ("user", "item"))
SETTINGS = json.loads(sys.argv[2])
TUNING_USERS = 2000


def timed(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, statistics.median(times)


def picks(rows, liked_weight=0.0):
    """1 for each rated item, and more for a liked one."""
    rows = rows.drop_duplicates(["user", "item"], keep="last")
    values = 1 + liked_weight * (rows.rating >= SETTINGS["liked_from"])
    return sparse.csr_matrix((values.astype(np.float32), (rows.user, rows.item)), SHAPE)


def likes(rows):
    return rows[rows.rating >= SETTINGS["liked_from"]]


def inner_split():
    held = np.random.default_rng(0).random(len(TRAIN)) < 0.1
    return TRAIN[~held], TRAIN[held]


def tuned_ratings(predict, grid):
    train, held = inner_split()
    best = min(grid, key=lambda s: np.mean((predict(train, held, *s) - held.rating) ** 2))
    predictions, seconds = timed(lambda: predict(TRAIN, TEST, *best))
    return {"predictions": predictions, "seconds": seconds}


def tuned_lists(rank, grid):
    train, held = inner_split()
    users = np.intersect1d(likes(held).user, train.user)
    users = np.random.default_rng(0).permutation(users)[:TUNING_USERS]
    liked = picks(likes(held))[users]
    discount = 1 / np.log2(np.arange(2, 12))
    best_gain = np.cumsum(discount)[np.minimum(np.diff(liked.indptr), 10) - 1]

    def ndcg(settings):
        hits = liked[np.arange(len(users))[:, None], rank(train, users, *settings)].toarray()
        return np.mean(hits @ discount / best_gain)

    best, listed = max(grid, key=ndcg), np.intersect1d(likes(TEST).user, TRAIN.user)
    lists, seconds = timed(lambda: rank(TRAIN, listed, *best))
    return {"lists": lists, "listed": listed, "seconds": seconds}


def cmfrec():
    from cmfrec import CMF

    def predict(train, test, penalty, implicit):
        model = CMF(k=32, lambda_=penalty, add_implicit_features=implicit, verbose=False)
        model.fit(train.set_axis(["UserId", "ItemId", "Rating"], axis=1))
        return np.nan_to_num(model.predict(test.user, test.item), nan=train.rating.mean())

    return tuned_ratings(predict, [(p, i) for p in (5.0, 15.0, 40.0) for i in (False, True)])


def myfm():
    """Rank 32, 150 sweeps, with who rated what as features of both sides."""
    from myfm import MyFMRegressor, RelationBlock

    def features(rated):
        scale = sparse.diags(np.maximum(rated.getnnz(axis=1), 1) ** -0.5)
        return sparse.hstack([sparse.identity(rated.shape[0]), scale @ rated], "csr", np.float64)

    rated = picks(TRAIN)
    sides = {"user": features(rated), "item": features(rated.T.tocsr())}

    def blocks(rows):
        return [RelationBlock(rows[side].to_numpy(), table) for side, table in sides.items()]

    model, groups = MyFMRegressor(rank=32), [*SHAPE, *SHAPE[::-1]]
    options = {"n_iter": 150, "n_kept_samples": 140, "group_shapes": groups}
    _, seconds = timed(
        lambda: model.fit(None, TRAIN.rating.to_numpy().copy(), X_rel=blocks(TRAIN), **options)
    )
    return {"predictions": model.predict(None, blocks(TEST)), "seconds": seconds}


def _als(train, factors, penalty, confidence):
    from implicit.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    rated = picks(train, liked_weight=2.0)
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors, penalty, confidence, random_state=0)
        model.fit(rated, show_progress=False)
    return model, rated


def implicit():
    def rank(train, users, *settings):
        model, rated = _als(train, *settings)
        return model.recommend(users, rated[users], N=10)[0]

    grid = [(f, *rest) for f in (16, 64) for rest in ((10, 0.5), (60, 1), (60, 4), (300, 10))]
    return tuned_lists(rank, grid)


def implicit_serving():
    model, rated = _als(TRAIN, 64, 10, 1)
    users = np.unique(TRAIN.user)
    _, everyone = timed(lambda: model.recommend(users, rated[users], N=10), 5)
    _, one = timed(lambda: model.recommend(users[0], rated[users[0]], N=10), 50)
    return {"seconds": everyone, "one_seconds": one}


def ease():
    """Steck's EASE, which no library here offers, over the 5,000 most rated items."""

    def rank(train, users, penalty, liked_weight):
        rated = picks(train, liked_weight)
        head = np.argsort(-rated.getnnz(axis=0))[:5000]
        rated = rated[:, head]
        gram = (rated.T @ rated).toarray()
        inverse = np.linalg.inv(gram + penalty * np.eye(len(head), dtype=np.float32))
        scores = rated[users] @ (inverse / -np.diag(inverse))
        scores[rated[users].nonzero()] = -np.inf
        return head[np.argsort(-scores, axis=1)[:, :10]]

    return tuned_lists(rank, [(100, 0), (500, 0), (2000, 0), (500, 2), (3000, 2), (12000, 2)])


def libmf():
    from libmf import mf

    rows = np.ascontiguousarray(TRAIN, np.float32)
    options = {"k": 32, "nr_iters": 20, "lambda_p1": 0, "lambda_q1": 0, "nr_threads": 2}
    model = mf.MF(**options, lambda_p2=0.07, lambda_q2=0.07, quiet=True)
    _, seconds = timed(lambda: model.fit(rows), 5)
    return {
        "predictions": model.predict(np.asfortranarray(TEST[["user", "item"]])),
        "seconds": seconds,
    }


def surprise():
    """k-NN with Pearson, or SVD: `seconds` to fit, and `predict_seconds` if asked to predict."""
    from surprise import SVD, BaselineOnly, Dataset, KNNWithMeans, Reader

    reader = Reader(rating_scale=(TRAIN.rating.min(), TRAIN.rating.max()))
    trainset = Dataset.load_from_df(TRAIN, reader).build_full_trainset()
    similarity = {"name": "pearson", "user_based": SETTINGS["method"] == "user_knn"}
    others = {"svd": SVD(random_state=0), "bias": BaselineOnly(verbose=False)}
    model = others.get(SETTINGS["method"]) or KNNWithMeans(sim_options=similarity, verbose=False)
    result = {"seconds": timed(lambda: model.fit(trainset))[1]}
    if SETTINGS.get("predict", True):
        pairs = list(zip(TEST.user.tolist(), TEST.item.tolist(), strict=True))
        found, seconds = timed(lambda: [model.predict(*pair).est for pair in pairs])
        result |= {"predictions": found, "predict_seconds": seconds}
    return result


def lenskit():
    """Item k-NN by cosine: `seconds` to find the neighbours. Biases fill in for missing votes."""
    from lenskit import batch, topn_pipeline
    from lenskit.data import ItemListCollection, from_interactions_df
    from lenskit.knn import ItemKNNScorer

    ids = {"user": "user_id", "item": "item_id"}
    data = from_interactions_df(TRAIN.drop_duplicates(list(ids)).rename(columns=ids))
    result = {"seconds": timed(lambda: ItemKNNScorer(save_nbrs=100).train(data), 3)[1]}
    if SETTINGS.get("predict", True):
        pipeline = topn_pipeline(ItemKNNScorer(save_nbrs=100), predicts_ratings=True)
        pipeline.train(data)
        pairs = TEST[list(ids)].rename(columns=ids)
        asked = ItemListCollection.from_df(pairs.drop_duplicates(), "user_id")
        found = batch.predict(pipeline, asked, n_jobs=1).to_df()
        result["predictions"] = pairs.merge(found, "left", list(ids.values())).score
    return result


if __name__ == "__main__":
    figures = globals()[sys.argv[1]]()
    # Not getrusage, which would count the memory of the process that started this one.
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e9
    np.savez("result.npz", **figures, gigabytes=peak)
