"""The report's charts, as plotly figures.

Each point's `customdata` is its tooltip, which the page shows as plain text (see report.js).
"""

from typing import Any

import plotly.graph_objects as go
import polars as pl
from plotly.colors import qualitative

from recsql.reporting.comparison import Row
from recsql.reporting.contents import Contents

INK, BLUE, GREY, ORANGE = "#1c2430", "#2563b0", "#8993a1", "#c9531a"
_BLUES = [[0, "#eef3f9"], [0.5, "#a9c6e6"], [0.85, "#4a86c5"], [1, "#123a6b"]]
_CLUSTER_COLOURS = qualitative.T10 + qualitative.Dark24
_LONGEST_TIP = 160
# What fits on a phone: the share of the map that a label takes, and the cells that hold a figure.
_LABEL_WIDTH, _LABEL_HEIGHT = 0.1, 0.085
_MOST_FIGURES_ACROSS = 8


def figures(contents: Contents) -> dict[str, go.Figure]:
    """Each chart that has something to show."""
    drawn = {}
    if len(contents.heat_map):
        drawn["heat-map"] = heat_map(contents.heat_map, contents.model)
    if len(contents.frontier):
        drawn["frontier"] = frontier(contents.frontier, contents.cell_in_use, contents.model)
    if contents.cluster_map.n_unique(["x", "y"]) > 1:
        drawn["cluster-map"] = cluster_map(contents.cluster_map, contents.clusters)
    if contents.distances["distance"].n_unique() > 1:
        drawn["distances"] = distances(contents.distances)
    if len(contents.training_curves):
        drawn["training-curves"] = training_curves(contents.training_curves)
    return drawn


def cluster_colours(clusters: pl.DataFrame) -> dict[int, str]:
    return dict(zip(clusters["cluster"], _CLUSTER_COLOURS, strict=False))


def heat_map(cells: pl.DataFrame, model: Row) -> go.Figure:
    figure = _figure("α: the usual threshold", "β: if the cluster likes the item")
    figure.add_heatmap(
        x=cells["alpha"].to_list(),
        y=cells["beta"].to_list(),
        z=cells["f1"].to_list(),
        customdata=[_cell_tip(cell) for cell in cells.to_dicts()],
        # The cells that matter differ by hundredths, so the poorest third share one colour.
        zmin=cells["f1"].quantile(1 / 3),
        zmax=cells["f1"].max(),
        colorscale=_BLUES,
        colorbar={"title": "F1", "thickness": 12, "outlinewidth": 0},
        hoverinfo="none",
        hoverongaps=False,
    )
    _mark(figure, model["alpha"], model["beta"], "in use")
    return figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False)


def frontier(cells: pl.DataFrame, in_use: pl.DataFrame, model: Row) -> go.Figure:
    figure = _figure("recall: liked items that pass", "precision: passed items that are liked")
    for gate, name, line in (
        ("gate", "with the gate", {"color": BLUE, "width": 2.5}),
        ("no gate", "a single threshold", {"color": GREY, "width": 2, "dash": "dot"}),
    ):
        points = cells.filter(gate=gate)
        figure.add_scatter(
            x=points["recall"].to_list(),
            y=points["precision"].to_list(),
            customdata=[_cell_tip(cell) for cell in points.to_dicts()],
            name=name,
            mode="lines" if len(points) > 1 else "markers",
            line=line,
            hoverinfo="none",
        )
    for cell in in_use.to_dicts():
        name = "nearest to those in use" if cell["distance"] else "in use"
        _mark(figure, cell["recall"], cell["precision"], name)
    floors = (("precision", figure.add_hline, "dash"), ("recall", figure.add_vline, "dashdot"))
    for measure, add_line, dash in floors:
        if floor := model["options"][f"min_{measure}"]:
            line = {"color": ORANGE, "width": 1.5, "dash": dash}
            add_line(floor, line=line, name=f"{measure} floor {floor:g}", showlegend=True)
    return figure.update_shapes(opacity=1)


def cluster_map(users: pl.DataFrame, clusters: pl.DataFrame) -> go.Figure:
    figure, colours = _figure(), cluster_colours(clusters)
    favourites = dict(clusters.select("cluster", "favourite_items").rows())
    for (cluster,), members in users.sort("cluster").group_by("cluster", maintain_order=True):
        figure.add_scatter(
            x=members["x"].round_sig_figs(4).to_list(),
            y=members["y"].round_sig_figs(4).to_list(),
            customdata=[f"user {user[:_LONGEST_TIP]}" for user in members["user_id"]],
            meta=f"cluster {cluster}: {(favourites[cluster] or 'no favourites')[:_LONGEST_TIP]}",
            hoverinfo="none",
            mode="markers",
            marker={"color": colours[cluster], "size": 6, "opacity": 0.7},
        )
    for centre in _centres_with_room(users):
        figure.add_annotation(
            x=centre["x"],
            y=centre["y"],
            text=f"<b>{centre['cluster']}</b>",
            showarrow=False,
            bgcolor="rgba(255, 255, 255, 0.85)",
            bordercolor=colours[centre["cluster"]],
            borderpad=2,
        )
    figure.update_layout(showlegend=False, margin={"l": 8, "b": 8, "t": 8})
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)


def distances(pairs: pl.DataFrame) -> go.Figure:
    figure = _figure("cluster", "cluster")
    figure.add_heatmap(
        x=pairs["cluster"].cast(pl.String).to_list(),
        y=pairs["other_cluster"].cast(pl.String).to_list(),
        z=pairs["distance"].round(4).to_list(),
        customdata=["clusters {} and {}: {:.3f}".format(*pair) for pair in pairs.rows()],
        colorscale=_BLUES,
        reversescale=True,
        showscale=False,
        xgap=2,
        ygap=2,
        texttemplate="%{z:.2f}" if pairs["cluster"].n_unique() <= _MOST_FIGURES_ACROSS else "",
        hoverinfo="none",
    )
    figure.update_layout(margin={"t": 8})
    figure.update_xaxes(type="category", showgrid=False, showline=False)
    return figure.update_yaxes(
        type="category", showgrid=False, showline=False, autorange="reversed"
    )


def training_curves(steps: pl.DataFrame) -> go.Figure:
    figure = _figure("step", "RMSE")
    for round_, column, name, colour in (
        ("held out", "held_out_rmse", "first round: held-out ratings", ORANGE),
        ("held out", "train_rmse", "first round: training ratings", GREY),
        ("final", "train_rmse", "final round: all ratings", BLUE),
    ):
        points = steps.filter(round=round_).select("step", column).drop_nulls()
        if len(points):
            figure.add_scatter(
                x=points["step"].to_list(),
                y=points[column].to_list(),
                customdata=[f"step {step}: {error:.4f}" for step, error in points.rows()],
                name=name,
                mode="lines+markers",
                line={"color": colour},
                marker={"size": 5},
                hoverinfo="none",
            )
    return figure


def _figure(x_title: str = "", y_title: str = "") -> go.Figure:
    """Nothing zooms or pans, so that a swipe over a chart scrolls the page."""
    axis: dict[str, Any] = {"gridcolor": "#edf0f4", "zeroline": False, "automargin": True}
    axis |= {"showline": True, "linecolor": "#cfd5de", "fixedrange": True}
    return go.Figure(
        layout={
            "template": "none",
            "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
            "margin": {"l": 56, "r": 8, "t": 32, "b": 44},
            "xaxis": axis | {"title": x_title},
            "yaxis": axis | {"title": y_title},
            "showlegend": True,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "hovermode": "closest",
            "dragmode": False,
        }
    )


def _mark(figure: go.Figure, x: float, y: float, name: str) -> None:
    marker = {"color": ORANGE, "size": 13, "line": {"color": "white", "width": 2}}
    figure.add_scatter(x=[x], y=[y], name=name, mode="markers", marker=marker, hoverinfo="skip")


def _cell_tip(cell: Row) -> str:
    return (
        "α {alpha:g}, β {beta:g}, γ {gamma:g}\n"
        "precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"
    ).format_map({name: value or 0 for name, value in cell.items()})


def _centres_with_room(users: pl.DataFrame) -> list[Row]:
    """Where to label each cluster. Of two labels that would overlap, the larger cluster's stays."""
    width, height = users.select(pl.col("x", "y").max() - pl.col("x", "y").min()).row(0)
    centres = users.group_by("cluster").agg(pl.col("x", "y").median(), pl.len())
    kept: list[Row] = []
    for centre in centres.sort("len", "cluster", descending=True).to_dicts():
        if all(
            abs(centre["x"] - other["x"]) > _LABEL_WIDTH * width
            or abs(centre["y"] - other["y"]) > _LABEL_HEIGHT * height
            for other in kept
        ):
            kept.append(centre)
    return kept
