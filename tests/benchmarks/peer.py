"""The way to a peer's process: a split goes there as numbered arrays, and its answer comes back."""

import json
import os
import subprocess
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl

from tests.benchmarks.inputs import PAIR, is_goal


def python_of(option):
    path = os.environ.get(f"RECSQL_{option.upper()}")
    assert path, f"this part needs --{option}"
    return path


def peer(task, split, **settings):
    """Run `module.function` of peers/. Its figures, with `predictions` or `lists` if it has any."""
    users, items = _write("final", split)
    if split.recut:
        inner = replace(split.recut(split.train), include_rated=split.include_rated)
        _write("tuning", inner)
    if split.among is not None:
        texts = items.to_frame().join(split.items, "item_id", "left", maintain_order="left")
        settings["texts"] = texts["description"].fill_null("").to_list()
        settings["among"] = items.search_sorted(split.among["item_id"]).to_list()
    settings |= {"n": split.n, "include_rated": split.include_rated}
    settings["clock"] = next((c for c in ("rated_at", "sequence") if c in split.train), None)
    Path("settings.json").write_text(json.dumps(settings))
    command = [python_of("peers"), "-Wignore", Path(__file__).with_name("peers"), task]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with np.load("result.npz") as saved:
        result = SimpleNamespace(**{name: saved[name][()] for name in saved})
    if hasattr(result, "lists"):
        row, place = np.nonzero(result.lists >= 0)
        columns = {"user_id": users[result.listed[row]], "item_id": items[result.lists[row, place]]}
        result.lists = pl.DataFrame(columns | {"rank": place + 1})
    return result


def _write(name, split):
    tables = {part: getattr(split, part) for part in ("train", "history", "test", "hits")}
    known = [rows[PAIR] for rows in tables.values()] + [split.among] * (split.among is not None)
    ids = pl.concat(known, how="diagonal")
    users, items = (ids[column].drop_nulls().unique().sort() for column in PAIR)
    arrays = {"shape": np.array([len(users), len(items)])}
    for table, rows in tables.items():
        columns = {
            "user": users.search_sorted(rows["user_id"]).cast(pl.Int32),
            "item": items.search_sorted(rows["item_id"]).cast(pl.Int32),
            "rating": pl.col("rating") if "rating" in rows.columns else pl.lit(1.0),
            "liked": split.liked if table != "hits" else pl.lit(True),
            "goal": is_goal(rows),
            "age": _age(rows),
        }
        arrays[table] = rows.with_columns(**columns).select(*columns).to_numpy(structured=True)
    np.savez(f"{name}.npz", **arrays)
    return users, items


def _age(rows):
    """In days, or in the user's own steps."""
    if "rated_at" in rows.columns:
        return (pl.col("rated_at").max() - pl.col("rated_at")).dt.total_seconds() / 86400
    if "sequence" in rows.columns:
        return pl.col("sequence").rank("dense", descending=True).over("user_id") - 1.0
    return pl.lit(0.0)
