"""The order in which a search visits its space: next to the best point so far."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

Space = Mapping[str, Sequence[Any]]
Changes = dict[str, Any]
_Point = tuple[int, ...]  # a place in each option's list of values


def coordinate_search(
    space: Space, start: Changes, error: Callable[[Changes], float], seed: int
) -> Iterator[Changes]:
    """Every combination once. `error` is asked about each, after the caller has tried it.

    The first is `start`, with the middle value of any list that lacks its own. Each later one
    changes a single option of the best so far, by as few places as possible, and a change that
    helped is tried again first.
    """
    sizes = [len(values) for values in space.values()]
    shuffler = random.Random(seed)
    errors: dict[_Point, float] = {}
    point: _Point | None = tuple(
        values.index(start[name]) if start[name] in values else len(values) // 2
        for name, values in space.items()
    )
    best = onward = point
    while point is not None and best is not None:
        changes = {name: space[name][place] for name, place in zip(space, point, strict=True)}
        yield changes
        errors[point] = error(changes)
        if errors[point] < errors[best]:
            best, onward = point, tuple(2 * new - old for new, old in zip(point, best, strict=True))
        moves = [
            (moved != onward, distance, shuffler.random(), moved)
            for distance, moved in _moves(best, sizes)
            if moved not in errors
        ]
        rest = (other for other in product(*map(range, sizes)) if other not in errors)
        point = min(moves)[-1] if moves else next(rest, None)


def _moves(point: _Point, sizes: list[int]) -> Iterator[tuple[int, _Point]]:
    for axis, size in enumerate(sizes):
        for place in range(size):
            yield abs(place - point[axis]), (*point[:axis], place, *point[axis + 1 :])
