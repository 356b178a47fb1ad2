from collections import defaultdict

import pytest

from recsql.reporting.findings import judge

PLAIN = {"rmse": 0.9, "precision": 0.7, "recall": 0.9, "f1": 0.78, "ndcg": 0.35}
GATED = {"alpha": 3.5, "beta": 3.0}
WINS = "The model beats the all-time best sellers."


def judged(changes, tested=20_000, **options):
    rows = {
        "model": PLAIN | {"alpha": 3.2, "beta": 3.2},
        "recommend everything": {"rmse": 1.1, "precision": 0.55, "recall": 1.0, "f1": 0.71},
        "popularity": {"precision": 0.57, "recall": 0.98, "f1": 0.72, "ndcg": 0.18},
    } | dict.fromkeys(["no gate", "one cluster", "random clusters"], PLAIN)
    shared = {"split": "random", "n": 10, "test_ratings": tested, "test_users": 1000}
    rows = {
        method: defaultdict(lambda: None, row | shared | changes.get(method, {}), method=method)
        for method, row in rows.items()
    }
    for row in rows.values():
        if row["ndcg"] and rows["model"]["ndcg"]:
            row.update(lead=rows["model"]["ndcg"] - row["ndcg"], lead_se=row.get("lead_se", 0.01))
    unset = dict.fromkeys(["objective", "min_precision", "min_recall"])
    return judge({"options": unset | {"gate": "auto"} | options}, list(rows.values()))


@pytest.mark.parametrize(
    ("changes", "headline", "finding"),
    [
        ({}, WINS, "tuning kept a single"),
        (
            {"model": GATED | {"f1": 0.80}},
            WINS,
            "the gate beats a single threshold: F1 0.800 against 0.780.",
        ),
        # A gap of 1.7 standard errors, either way.
        (
            {"model": GATED, "random clusters": {"f1": 0.785}},
            WINS,
            "no clear difference between the clustering and random clusters",
        ),
        (
            {"model": GATED | {"f1": 0.785}},
            WINS,
            "no clear difference between the clustering and a single cluster",
        ),
        (
            {"model": GATED | {"f1": 0.80}, "random clusters": {"f1": 0.82}},
            f"{WINS} In the gate, the clustering loses to random clusters.",
            "F1 0.800 against 0.820.",
        ),
        (
            {"model": GATED | {"f1": 0.80}, "no gate": {"ndcg": 0.40}},
            f"{WINS} With the same predictions, the gate loses to a single threshold.",
            "nDCG 0.350 against 0.400.",
        ),
        ({"random clusters": {"ndcg": 0.35 + 1e-12, "lead_se": 0.0}}, WINS, "play no part"),
        ({"popularity": {"ndcg": 0.45}}, "The all-time best sellers beat the model.", "RMSE"),
        (
            {"popularity": {"ndcg": 0.34}},
            "There is no clear difference between the model and the all-time best sellers.",
            "RMSE",
        ),
        (
            {"model": {"ndcg": None}, "recommend everything": {"f1": 0.85}},
            "At picking out liked items, the model loses to recommending everything.",
            "the model beats the overall mean",
        ),
    ],
)
def test_it_says_what_the_figures_show(changes, headline, finding):
    found = judged(changes)
    assert found.headline == headline
    assert any(finding in str(each) for each in found.findings)


def test_a_loss_on_repeats_is_in_the_headline():
    repeats = {"test_users_repeat": 300, "lead_repeat_se": 0.01}
    rival = repeats | {"ndcg_repeat": 0.6, "lead_repeat": -0.1}
    found = judged({"model": repeats | {"ndcg_repeat": 0.5}, "popularity": rival})
    assert found.headline == f"{WINS} On repeats, the all-time best sellers beat the model."
    assert [(each.topic, each.outcome) for each in found.lists] == [
        ("New items", "better"),
        ("Repeats", "worse"),
    ]


def test_a_small_test_needs_a_wider_gap():
    for tested, outcome in [(20_000, "better"), (60, "same")]:
        found = {each.topic: each.outcome for each in judged({}, tested).findings}
        assert found["Likes"] == outcome
    assert judged({}, tested=10).headline.startswith("There is too little data to judge")


@pytest.mark.parametrize(
    ("floor", "missed"), [(0.8, ""), (0.9, " The precision floor of 0.9 was missed.")]
)
def test_a_floor_is_checked_and_its_cost_in_f1_is_no_loss(floor, missed):
    changes = {"model": GATED | {"precision": 0.85, "recall": 0.4, "f1": 0.54}}
    changes |= dict.fromkeys(["no gate", "one cluster", "random clusters"], dict.fromkeys(PLAIN))
    found = judged(changes, min_precision=floor)
    assert found.headline == WINS + missed
    assert "With no gate, the floor could not be promised." in map(str, found.findings)
