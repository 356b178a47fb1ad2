"""What the links, the order and the shortlists add to a fit's memory. It follows measured fits."""

import numpy as np

from recsql.stages.candidates.alike import alike_memory
from recsql.stages.candidates.overlaps import most_pairs, most_rated
from recsql.stages.candidates.sequences import LINKS
from recsql.stages.holding_out import MOST_LESSONS
from recsql.stages.sizes import Sizes
from recsql.store.resources import Footprint

PER_EVENT = 30
PER_HEAD_PAIR = 26
PER_SIMILAR_PAIR = 50
PER_LINK = 24
PER_LESSON = 75_000
PER_CANDIDATE = 15


def memory(sizes: Sizes, candidates: int) -> Footprint:
    counts = sizes.item_counts
    links = PER_SIMILAR_PAIR * int(most_pairs(counts).sum())
    links += PER_LINK * 3 * int(np.minimum(counts * 5, min(LINKS, len(counts))).sum())
    steps = (
        PER_HEAD_PAIR * len(most_rated(counts)) ** 2,
        PER_LESSON * min(MOST_LESSONS, max(sizes.ratings // 150, sizes.raters // 4)),
        PER_CANDIDATE * sizes.raters * min(candidates, sizes.items),
        alike_memory(sizes.items, sizes.items - len(counts)),
    )
    return Footprint(PER_EVENT * sizes.ratings + links + max(steps), 0)
