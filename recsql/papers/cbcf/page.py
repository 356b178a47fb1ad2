"""The measures as the paper's tables, beside its own numbers."""

from pathlib import Path

import polars as pl

from recsql.papers.cbcf import figures
from recsql.papers.cbcf.experiment import Plan, Results
from recsql.papers.pages import markdown, published, write_page

_MEASURES = ["precision", "recall", "f1"]
_THRESHOLDS = ["alpha", "beta", "gamma"]
_COLUMNS = {"paper": "Published", "test": "Chosen on test", "held out": "Chosen without test"}
_TABLES = {
    "IV": "best F1, item-based",
    "V": "best F1, user-based",
    "VI": "best F1 for cold-start users, item-based",
}


def write(results: Results, plan: Plan, out: Path) -> Path:
    rows = _summary(results.cells)
    blocks = [
        "# Clustering-Based Collaborative Filtering Using an Incentivized/Penalized User Model",
        f"MovieLens 100K, means over {plan.folds} of 5 folds, seed {plan.seed}. A cell is "
        "precision / recall / F1 on the test ratings, and α, β, γ (or the one threshold) are "
        "those of the fold with the median F1. The "
        "paper chooses its thresholds on the test ratings. The strong rows use recsql's default "
        "k-NN and spectral clusters; all others use the paper's form.",
        "## Table III: the best recall for a precision",
        "Without the test ratings, the floor must hold by two standard errors, as under "
        "`min_precision`. A floor that some fold could not reach is marked.",
        markdown(
            _table(rows.filter(table="III").sort(-pl.col("floor"), maintain_order=True), "floor")
        ),
    ]
    for table, title in _TABLES.items():
        blocks += [f"## Table {table}: {title}", markdown(_table(rows.filter(table=table)))]
    blocks += [
        "## Figure 2: distances within and between clusters",
        figures.distances(results.distances, out / "cbcf-figure-2.svg"),
        "## Figure 3: F1 over α and β",
        figures.surface(results.surfaces, out / "cbcf-figure-3.svg"),
        "## Figure 4: F1 over the threshold, without a gate",
        figures.baseline(results.surfaces, out / "cbcf-figure-4.svg"),
    ]
    return write_page(out / "cbcf.md", blocks)


def _summary(cells: pl.DataFrame) -> pl.DataFrame:
    """The folds together, and then the paper's rows in the same shape."""
    measured = cells.group_by("table", "floor", "method", "chosen_on", maintain_order=True).agg(
        pl.col(_MEASURES).mean(),
        pl.col(_THRESHOLDS).sort_by("f1").get((pl.len() - 1) // 2),
        missed=pl.col("f1").null_count(),
    )
    theirs = published("cbcf").with_columns(chosen_on=pl.lit("paper"), missed=0)
    return pl.concat([measured, theirs], how="diagonal_relaxed")


def _table(rows: pl.DataFrame, *labels: str) -> pl.DataFrame:
    """A row for each method. Thresholds are shown where there is one choice for each."""
    table: dict[tuple[object, ...], dict[str, object]] = {}
    for row in rows.rows(named=True):
        names = {name.title(): row[name] for name in (*labels, "method")}
        line = table.setdefault(tuple(names.values()), names | dict.fromkeys(_COLUMNS.values(), ""))
        line[_COLUMNS[row["chosen_on"]]] = _cell(row, thresholds=not labels)
    return pl.DataFrame(list(table.values()))


def _cell(row: dict[str, float], *, thresholds: bool) -> str:
    if row["missed"]:
        return f"out of reach in {row['missed']}"
    text = " / ".join(f"{row[name]:.4f}" for name in _MEASURES)
    if not thresholds or row["alpha"] is None:
        return text
    shown = _THRESHOLDS if row["alpha"] > row["beta"] else ["alpha"]
    return f"{text} at {', '.join(f'{row[name]:.1f}' for name in shown)}"
