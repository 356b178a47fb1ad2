"""Peers that predict ratings."""

import json

import numpy as np
from problem import SETTINGS, Problem, timed, tuned
from scipy import sparse

FINAL = Problem("final")
TRIPLE = ["user", "item", "rating"]


def error(predictions, problem):
    ratings = problem.train.rating
    errors = np.clip(predictions, ratings.min(), ratings.max()) - problem.test.rating
    return np.sqrt(np.mean(errors**2))


def cmfrec():
    from cmfrec import CMF

    def predict(problem, penalty, implicit):
        model = CMF(k=32, lambda_=penalty, add_implicit_features=implicit, verbose=False)
        model.fit(problem.train[TRIPLE].set_axis(["UserId", "ItemId", "Rating"], axis=1))
        found = model.predict(problem.test.user, problem.test.item)
        return np.nan_to_num(found, nan=problem.train.rating.mean())

    inner = Problem("tuning")
    space = {"penalty": [3.0, 5.0, 10.0, 15.0, 25.0, 40.0, 80.0], "implicit": [False, True]}
    best = tuned(lambda **settings: -error(predict(inner, **settings), inner), space)
    return {"predictions": predict(FINAL, **best), "settings": json.dumps(best)}


def myfm():
    """Rank 32, 150 sweeps, with who rated what as features of both sides."""
    from myfm import MyFMOrderedProbit, MyFMRegressor, RelationBlock

    def features(rated):
        scale = sparse.diags(np.maximum(rated.getnnz(axis=1), 1) ** -0.5)
        return sparse.hstack([sparse.identity(rated.shape[0]), scale @ rated], "csr", np.float64)

    rated = FINAL.matrix(FINAL.train).sign()
    sides = {"user": features(rated), "item": features(rated.T.tocsr())}

    def blocks(rows):
        return [RelationBlock(rows[side].to_numpy(), table) for side, table in sides.items()]

    levels, classes = np.unique(FINAL.train.rating, return_inverse=True)
    is_probit = SETTINGS.get("probit", False)
    model = MyFMOrderedProbit(rank=32, fit_w0=False) if is_probit else MyFMRegressor(rank=32)
    target = classes if is_probit else levels[classes]
    groups = [*FINAL.shape, *FINAL.shape[::-1]]
    options = {"n_iter": 150, "n_kept_samples": 140, "group_shapes": groups}
    options["callback"] = lambda *state: (False, None)
    _, seconds = timed(lambda: model.fit(None, target, X_rel=blocks(FINAL.train), **options))
    if is_probit:
        predictions = model.predict_proba(None, blocks(FINAL.test)) @ levels
    else:
        predictions = model.predict(None, blocks(FINAL.test))
    return {"predictions": predictions, "seconds": seconds}


def libmf():
    """32 factors, at the λ and the fewest epochs that reach the RMSE `goal`.

    The epochs are counted against the test rows, which favours the peer.
    """
    from libmf import mf

    rows = np.ascontiguousarray(FINAL.train[TRIPLE], np.float32)
    pairs = np.asfortranarray(FINAL.test[TRIPLE[:2]])

    def fitted(penalty, epochs):
        options = {"k": 32, "lambda_p1": 0, "lambda_q1": 0, "nr_threads": 2, "quiet": True}
        model = mf.MF(**options, nr_iters=epochs, lambda_p2=penalty, lambda_q2=penalty)
        model.fit(rows)
        return model

    for epochs in (6, 8, 10, 12, 14, 16, 18, 20, 25, 30, 40):
        penalties = (0.03, 0.04, 0.05, 0.06, 0.07)
        found, penalty = min((error(fitted(p, epochs).predict(pairs), FINAL), p) for p in penalties)
        if found <= SETTINGS["goal"]:
            break
    model, seconds = timed(lambda: fitted(penalty, epochs), 5)
    settings = f"λ {penalty}, {epochs} epochs"
    return {"predictions": model.predict(pairs), "seconds": seconds, "settings": settings}


def surprise():
    """k-NN with Pearson: `seconds` to fit, and `predict_seconds` if asked to predict."""
    from surprise import Dataset, KNNWithMeans, Reader

    reader = Reader(rating_scale=(FINAL.train.rating.min(), FINAL.train.rating.max()))
    trainset = Dataset.load_from_df(FINAL.train[TRIPLE], reader).build_full_trainset()
    similarity = {"name": "pearson", "user_based": SETTINGS["side"] == "user"}
    model = KNNWithMeans(sim_options=similarity, verbose=False)
    result = {"seconds": timed(lambda: model.fit(trainset))[1]}
    if SETTINGS.get("predict"):
        pairs = list(zip(FINAL.test.user.tolist(), FINAL.test.item.tolist(), strict=True))
        found, seconds = timed(lambda: [model.predict(*pair).est for pair in pairs])
        result |= {"predictions": found, "predict_seconds": seconds}
    return result


def lenskit():
    """Item k-NN by cosine: `seconds` to find the neighbours."""
    from lenskit.data import from_interactions_df
    from lenskit.knn import ItemKNNScorer

    rows = FINAL.train[TRIPLE].drop_duplicates(TRIPLE[:2])
    data = from_interactions_df(rows.set_axis(["user_id", "item_id", "rating"], axis=1))
    return {"seconds": timed(lambda: ItemKNNScorer(save_nbrs=100).train(data), 3)[1]}
