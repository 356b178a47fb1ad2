"""What users did next: the one-line rivals and the peers, tuned on later training events."""

from functools import partial

from tests.benchmarks.measuring import list_measures
from tests.benchmarks.next import SASREC, task_row
from tests.benchmarks.peer import peer
from tests.benchmarks.tasks import TASKS

NEW_ITEMS = "citeulike-t, new items"
SASREC_OPTIONS = {"epochs": 40, "session_max_len": 20, "dropout_rate": 0.4, "lr": 0.002}


def theirs(name, column, function, **settings):
    split = TASKS[name][0]()
    found = peer(f"lists.{function}", split, **settings)
    print(getattr(found, "settings", ""))
    yield task_row(name, split, column, list_measures(found.lists, split))


PARTS = {
    f"{column} on {name}": partial(theirs, name, column, function)
    for column, function in {"rival": "rival", "EASE": "ease", "ALS": "als"}.items()
    for name in TASKS
    if name != NEW_ITEMS
} | {
    f"rival on {NEW_ITEMS}": partial(theirs, NEW_ITEMS, "rival", "text_rival"),
    f"{SASREC} on beauty, new": partial(
        theirs, "beauty, new", SASREC, "sasrec", options=SASREC_OPTIONS, lists=True, lean=True
    ),
}
