"""Filling the page's template."""

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from recsql.reporting import charts
from recsql.reporting.comparison import MEASURES, Row, figure, merit
from recsql.reporting.contents import Contents


def render(contents: Contents) -> str:
    templates = Environment(
        loader=PackageLoader("recsql.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"figure": figure, "count": "{:,}".format, "plain": "{:g}".format}
    templates.filters["percent"] = "{:.0%}".format
    return templates.get_template("report.html").render(
        vars(contents),
        headline=contents.headline,
        measures=MEASURES,
        best_values=_best_values,
        colours=charts.cluster_colours(contents.clusters),
        spread=_spread(contents.distances),
        charts={name: chart.to_dict() for name, chart in charts.figures(contents).items()},
        plotly=get_plotlyjs(),
    )


def _best_values(rows: list[Row]) -> dict[str, float]:
    """The best value of each measure that some method has."""
    best = {}
    for measure in MEASURES:
        if values := [row[measure] for row in rows if row.get(measure) is not None]:
            best[measure] = max((merit(measure, value), value) for value in values)[1]
    return best


def _spread(distances: pl.DataFrame) -> Row:
    """The mean distance within clusters and between them. Exactly 1 stands for no evidence."""
    within = pl.col("cluster") == pl.col("other_cluster")
    return distances.select(
        within=pl.col("distance").filter(within).mean(),
        between=pl.col("distance").filter(~within).mean(),
        unmeasured=(pl.col("distance") == 1).mean(),
    ).row(0, named=True)
