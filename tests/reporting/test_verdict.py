import pytest

from recsql.reporting.verdict import judge

PLAIN = {"rmse": 0.9, "precision": 0.7, "recall": 0.9, "f1": 0.78, "ndcg": 0.35}
GATED = {"alpha": 3.5, "beta": 3.0}
BEATS = "The model beats the simple controls on lists, ratings and likes."


def verdict(changes, tested=20_000, objective="f1", **options):
    rows = {
        "model": PLAIN | {"alpha": 3.2, "beta": 3.2},
        "recommend everything": {"rmse": 1.1, "precision": 0.55, "recall": 1.0, "f1": 0.71},
        "popularity": {"precision": 0.57, "recall": 0.98, "f1": 0.72, "ndcg": 0.18},
    } | dict.fromkeys(["no gate", "one cluster", "random clusters"], PLAIN)
    options = {"gate": "auto", "min_precision": None, "min_recall": None} | options
    return judge(
        {"users": 1000, "objective": objective, "options": options},
        [
            row | changes.get(method, {}) | {"method": method, "test_ratings": tested}
            for method, row in rows.items()
        ],
    )


@pytest.mark.parametrize(
    ("changes", "headline", "finding"),
    [
        ({}, f"{BEATS} The gate and the clusters add nothing here.", "tuning kept a single"),
        (
            {"model": GATED | {"f1": 0.80}},
            f"{BEATS} The gate and the clusters both help.",
            "The gate beats a single threshold: F1 0.800 against 0.780.",
        ),
        (
            {"model": GATED | {"f1": 0.781}},
            "The gate and the clusters add nothing here.",
            "The gate adds nothing clear to a single threshold: F1 0.781 against 0.780.",
        ),
        (
            {"model": GATED | {"f1": 0.80}, "one cluster": {"f1": 0.80}},
            "The gate helps; the clusters add nothing.",
            "add nothing clear to a single cluster",
        ),
        (
            {"model": GATED | {"f1": 0.80}, "random clusters": {"f1": 0.82}},
            "The gate helps; the clusters lose to a control.",
            "do worse than random clusters: F1 0.800 against 0.820.",
        ),
        (
            {"model": GATED | {"f1": 0.80, "ndcg": 0.30}},
            "The gate does harm",
            "A single threshold beats the gate: nDCG 0.300 against 0.350.",
        ),
        (
            {"popularity": {"ndcg": 0.45}},
            "A simple control beats the model on lists.",
            "The best-seller list beats the model's lists: nDCG 0.350 against 0.450.",
        ),
        (
            {"recommend everything": {"rmse": 0.8, "f1": 0.85}},
            "A simple control beats the model on ratings and likes.",
            "worse than recommending everything",
        ),
        (
            {"popularity": {"ndcg": 0.34}},
            "on ratings and likes, but not clearly on lists.",
            "no clear gain on the best-seller list",
        ),
    ],
)
def test_it_says_what_the_figures_show(changes, headline, finding):
    found = verdict(changes)
    assert headline in found.headline
    assert any(finding in each.text for each in found.findings)


def test_a_small_test_needs_a_wider_gap():
    assert "not clearly on likes" in verdict({}, tested=60).headline
    assert verdict({}, tested=10).headline.startswith("There are too few ratings to judge")


@pytest.mark.parametrize(("floor", "missed"), [(0.8, False), (0.9, True)])
def test_a_floor_is_checked_and_its_cost_in_f1_is_no_loss(floor, missed):
    changes = {"model": GATED | {"precision": 0.85, "recall": 0.4, "f1": 0.54}}
    changes["no gate"] = dict.fromkeys(PLAIN)
    found = verdict(changes, objective="recall", min_precision=floor)
    assert found.headline.startswith(BEATS)
    assert ("The precision floor of 0.9 was missed" in found.headline) == missed
    assert "With no gate, the floor could not be promised." in [
        each.text for each in found.findings
    ]
