"""Peers that rank items. A ranker takes a problem and settings, and gives a function from users
to their scores for every item."""

import json
from functools import lru_cache

import numpy as np
from problem import SETTINGS, Problem, timed, tuned
from scipy import linalg, sparse

N = SETTINGS["n"]
TUNING_USERS = 3000
USERS_AT_ONCE = 500
EASE_ITEMS_TO_TUNE, EASE_ITEMS = 4000, 12_500
NO_DECAY = 1e9
HALF_LIVES = {
    "rated_at": [1, 2, 4, 8, 16, 32, 64, 128, 256, NO_DECAY],
    "sequence": [0.25, 0.5, 1, 2, 4, 8, 16, 64, NO_DECAY],
    None: [NO_DECAY],
}[SETTINGS["clock"]]
LONG_HALF_LIVES = HALF_LIVES[-5:]
TRENDS = [2, 8, 32, 128, NO_DECAY] if SETTINGS["clock"] == "rated_at" else [NO_DECAY]


def lists_of(problem, scores_of, users):
    own = problem.matrix(problem.history[problem.history.goal])
    lists = []
    for batch in np.array_split(users, len(users) // USERS_AT_ONCE + 1):
        scores = np.array(scores_of(batch), np.float64)
        if not SETTINGS["include_rated"]:
            scores[own[batch].nonzero()] = -np.inf
        best = np.argpartition(-scores, N, axis=1)[:, :N]
        order = np.argsort(-np.take_along_axis(scores, best, 1), axis=1)
        lists.append(np.take_along_axis(best, order, 1))
    return np.concatenate(lists)


def ranked(ranker, choose=None):
    """The lists at the settings that `choose` picks, by each user's nDCG on the tuning problem."""
    best = {}
    if choose:
        inner = Problem("tuning")
        users = np.random.default_rng(0).permutation(inner.hits.user.unique())[:TUNING_USERS]
        hits, discount = inner.matrix(inner.hits)[users], 1 / np.log2(np.arange(N) + 2)
        ideal = np.cumsum(discount)[np.minimum(np.diff(hits.indptr), N) - 1]

        def gains(**settings):
            lists = lists_of(inner, ranker(inner, **settings), users)
            return hits[np.arange(len(users))[:, None], lists].toarray() @ discount / ideal

        best = choose(inner, gains)
    final = Problem("final")
    users = np.unique(final.hits.user)
    lists = lists_of(final, ranker(final, **best), users)
    return {"lists": lists, "listed": users, "settings": json.dumps(best)}


def best_in(space):
    return lambda problem, gains: tuned(lambda **tried: gains(**tried).mean(), space(problem))


def longest_good(gains):
    """The longest half-life within a standard error of the best: short ones win by luck."""
    found = {half_life: gains(half_life) for half_life in HALF_LIVES}
    best = max(found.values(), key=np.mean)
    least = best.mean() - best.std() / np.sqrt(len(best))
    return max(half_life for half_life in found if found[half_life].mean() >= least)


def trends(problem, half_life):
    """The root of the share of each item's events that are recent, which rescales its scores."""
    rows, size = problem.train, problem.shape[1]
    recent = np.bincount(rows.item, 0.5 ** (rows.age / half_life), size)
    return np.sqrt((recent + recent.sum() / len(rows)) / (np.bincount(rows.item, None, size) + 1))


def weighted(problem, rows, half_life, liked=0.0, signal=1.0):
    """Each event fades with age. Likes and carts have their own weights, and repeats add less."""
    weights = 0.5 ** (rows.age / half_life) * (1 + liked * rows.liked)
    matrix = problem.matrix(rows, weights * np.where(rows.goal, 1, signal))
    matrix.data /= np.sqrt(problem.matrix(rows).data)
    return matrix


def event_weights(problem):
    return {
        "liked": [0.0] if problem.train.liked.all() else [0.0, 1.0, 2.0, 5.0, 15.0],
        "signal": [1.0] if problem.train.goal.all() else [0.3, 1.0, 3.0, 10.0, 30.0],
    }


def rival():
    """Recent best sellers, after the user's own recent items or cart if a list may hold those."""

    def ranker(problem, selling, own):
        sold = problem.train[problem.train.goal & problem.train.liked]
        sales = np.bincount(sold.item, 0.5 ** (sold.age / selling), problem.shape[1])
        places = sales.argsort().argsort() / len(sales)
        history = problem.matrix(problem.history, 0.5 ** (problem.history.age / own) + 1e-30)
        history = history.astype(np.float64)
        history.data = 1e6 * (100 + np.log(history.data))
        return lambda users: history[users].toarray() + places

    def choose(problem, gains):
        if SETTINGS["include_rated"]:
            return best_in(lambda _: {"selling": HALF_LIVES, "own": HALF_LIVES})(problem, gains)
        selling = longest_good(lambda half_life: gains(selling=half_life, own=NO_DECAY))
        return {"selling": selling, "own": NO_DECAY}

    return ranked(ranker, choose)


def text_rival():
    """The cosine of TF-IDF vectors, summed over the history."""
    words = {}
    pairs = [
        (item, words.setdefault(word, len(words)))
        for item, text in enumerate(SETTINGS["texts"])
        for word in text.split()
    ]
    shape = len(SETTINGS["texts"]), len(words)
    counts = sparse.csr_matrix((np.ones(len(pairs)), np.transpose(pairs)), shape)
    counts.data = 1 + np.log(counts.data)
    vectors = counts @ sparse.diags(np.log(shape[0] / counts.getnnz(axis=0)))
    vectors = sparse.diags(1 / np.maximum(sparse.linalg.norm(vectors, axis=1), 1e-9)) @ vectors
    allowed = sparse.diags(np.isin(np.arange(shape[0]), SETTINGS["among"]) * 1.0)
    offered = (allowed @ vectors).T.tocsr()

    def ranker(problem):
        history = problem.matrix(problem.history)
        return lambda users: (history[users] @ vectors @ offered).toarray() + allowed.diagonal()

    return ranked(ranker)


def ease():
    """Steck's EASE over the most chosen items, with decay in the training rows and the history."""

    @lru_cache(4)
    def links(problem, penalty, half_life, liked):
        events = weighted(problem, problem.train, half_life, liked)
        size = EASE_ITEMS if problem.is_final else EASE_ITEMS_TO_TUNE
        head = np.argsort(-np.asarray(events.sum(0)).ravel())[:size]
        gram = (events[:, head].T @ events[:, head]).toarray()
        gram[np.diag_indices(len(head))] += penalty
        factor = linalg.cholesky(gram.T, overwrite_a=True, check_finite=False)
        inverse = linalg.lapack.spotri(factor, overwrite_c=True)[0].T
        inverse += np.tril(inverse, -1).T
        inverse /= -np.diag(inverse).copy()
        np.fill_diagonal(inverse, 0)
        return head, inverse

    def ranker(problem, recent, trend, own, signal, penalty, half_life, liked):
        head, weights = links(problem, penalty, half_life, liked)
        history = weighted(problem, problem.history, recent, liked, signal)
        rescaling = trends(problem, trend)

        def scores(users):
            found = own * history[users].toarray()
            found[:, head] += history[users][:, head] @ weights
            return found * rescaling

        return scores

    def space(problem):
        may_list_own = SETTINGS["include_rated"] or not problem.train.goal.all()
        own = [0.0, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0] if may_list_own else [0.0]
        penalties = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000]
        sizes = {"trend": TRENDS, "recent": HALF_LIVES, "own": own, "penalty": penalties}
        return sizes | {"half_life": LONG_HALF_LIVES} | event_weights(problem)

    return ranked(ranker, best_in(space))


@lru_cache(2)
def _als(problem, factors, penalty, confidence, half_life, liked, signal):
    from implicit.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    events = weighted(problem, problem.train, half_life, liked, signal)
    events.data = 1 + confidence * events.data
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors, penalty, random_state=0)
        model.fit(events, show_progress=False)
    return model, events


def als():
    """implicit's ALS. A user's factors are solved from their history, which fades with age."""

    def ranker(problem, recent, trend, **settings):
        model, _ = _als(problem, **settings)
        history = weighted(problem, problem.history, recent, settings["liked"], settings["signal"])
        history.data *= settings["confidence"]
        history.data += 1e-6 if recent < NO_DECAY else 1  # an old event must count for little
        items = model.item_factors.T * trends(problem, trend).astype(np.float32)
        return lambda users: model.recalculate_user(users, history[users]) @ items

    def space(problem):
        sizes = {
            "trend": TRENDS,
            "penalty": [1, 3, 10, 30, 60, 100, 200, 400],
            "recent": HALF_LIVES,
        }
        sizes |= {"confidence": [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]}
        sizes |= {"factors": [16, 32, 64, 128, 256], "half_life": LONG_HALF_LIVES}
        return sizes | event_weights(problem)

    return ranked(ranker, best_in(space))


def als_serving():
    final = Problem("final")
    model, events = _als(final, 64, 60, 1.0, NO_DECAY, 2.0, 1.0)
    users = np.unique(final.train.user)
    _, everyone = timed(lambda: model.recommend(users, events[users], N=20), 5)
    _, one = timed(lambda: model.recommend(users[0], events[users[0]], N=N), 50)
    return {"seconds": everyone, "one_seconds": one}


def sasrec():
    """RecTools' SASRec with the full softmax: `seconds` to train, and the lists if asked for."""
    import pandas as pd
    from pytorch_lightning import seed_everything
    from rectools.dataset import Dataset
    from rectools.models import SASRecModel
    from sasrec import WithoutPadding

    final = Problem("final")
    when = pd.Timestamp("2020-01-01") - pd.to_timedelta(final.train.age, "D")
    columns = {"user_id": final.train.user, "item_id": final.train.item, "datetime": when}
    data = Dataset.construct(pd.DataFrame(columns).assign(weight=1.0))
    seed_everything(0, verbose=False)
    options = SETTINGS["options"]
    if SETTINGS.get("lean"):
        options["lightning_module_type"] = WithoutPadding
    model = SASRecModel(n_factors=64, n_blocks=2, n_heads=2, **options)
    result = {"seconds": timed(lambda: model.fit(data))[1]}
    if SETTINGS.get("lists"):
        users = np.unique(final.hits.user)
        found = model.recommend(users, data, N, filter_viewed=True, on_unsupported_targets="ignore")
        lists = np.full((len(users), N), -1)
        lists[np.searchsorted(users, found.user_id), found["rank"] - 1] = found.item_id
        result |= {"lists": lists, "listed": users}
    return result
