"""The features of a candidate, in the order of sql/serving/stages/relevance.sql, by signal.

Each has the weight that training starts from, and that stands where there is too little to learn.
"""

SIGNALS: dict[str, dict[str, float]] = {
    "people": {"people slow": 0.8, "people fast": 0.15, "people last": 0.05},
    "next": {"next slow": 0.1, "next fast": 0.2, "next last": 0.2},
    "before": {"before slow": 0.0, "before fast": 0.05, "before last": 0.05},
    "together": {"together slow": 0.1, "together fast": 0.1, "together last": 0.1},
    "alike": {"alike slow": 0.1, "alike fast": 0.05, "alike last": 0.05},
    "likes": {"liked slow": 0.5},
    "own": {
        "bought": 1.0,
        "times": 0.5,
        "share of steps": 1.0,
        "times in recent steps": 0.5,
        "times lately": 0.5,
        "steps since": -0.1,
        "time since": 0.0,
        "interval": 0.0,
        "quantity": 0.0,
    },
    "events": {"looked at": 2.0, "looked at lately": 0.5, "disliked": -8.0},
    "user": {"items": 0.0, "steps": 0.0, "absence": 0.0, "repeat share": 0.0},
    "selling": {"events": -0.2, "sales fast": 0.2, "sales": 0.3, "sales slow": 0.1},
    "item": {"liked share": 0.5, "rebought share": 0.0, "goal share": 0.0, "age": -0.1},
}
USUAL_WEIGHTS = [weight for group in SIGNALS.values() for weight in group.values()]
