"""The report's charts, as plotly figures."""

from html import escape
from typing import Any

import plotly.graph_objects as go
import polars as pl
from plotly.colors import qualitative

from recsql.reporting.comparison import Row
from recsql.reporting.contents import Contents

INK, BLUE, GREY, ORANGE = "#1c2430", "#2563b0", "#8993a1", "#e0662b"
_BLUES = [[0, "#eef3f9"], [0.5, "#a9c6e6"], [0.85, "#4a86c5"], [1, "#123a6b"]]
_CLUSTER_COLOURS = qualitative.T10 + qualitative.Dark24
_LONGEST_LABEL = 60
_CELL_HOVER = (
    "α %{customdata[0]}, β %{customdata[1]}, γ %{customdata[2]}<br>"
    "precision %{customdata[3]:.3f}, recall %{customdata[4]:.3f}, F1 %{customdata[5]:.3f}"
    "<extra></extra>"
)
_CELL_COLUMNS = ("alpha", "beta", "gamma", "precision", "recall", "f1")


def figures(contents: Contents) -> dict[str, go.Figure]:
    """Each chart that has something to show."""
    drawn = {}
    if len(contents.heat_map):
        drawn["heat-map"] = heat_map(contents.heat_map, contents.model)
    if len(contents.frontier):
        drawn["frontier"] = frontier(contents.frontier, contents.model)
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
    figure = _figure("α: the threshold under a penalty", "β: the threshold under an incentive")
    figure.add_heatmap(
        x=cells["alpha"].to_list(),
        y=cells["beta"].to_list(),
        z=cells["f1"].to_list(),
        text=[f"γ {c['gamma']:g}" for c in cells.iter_rows(named=True)],
        # The cells that matter differ by hundredths, so the poorest third share one colour.
        zmin=cells["f1"].quantile(1 / 3),
        zmax=cells["f1"].max(),
        colorscale=_BLUES,
        colorbar={"title": "F1", "thickness": 12, "outlinewidth": 0},
        hovertemplate="α %{x}, β %{y}, %{text}<br>F1 %{z:.3f}<extra></extra>",
        hoverongaps=False,
    )
    _mark_in_use(figure, model["alpha"], model["beta"])
    return figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False)


def frontier(cells: pl.DataFrame, model: Row) -> go.Figure:
    figure = _figure("recall: liked items that pass", "precision: passed items that are liked")
    for gate, name, line in (
        ("gate", "with the gate", {"color": BLUE, "width": 2.5}),
        ("no gate", "a single threshold", {"color": GREY, "width": 2, "dash": "dot"}),
    ):
        points = cells.filter(gate=gate)
        figure.add_scatter(
            x=points["recall"].to_list(),
            y=points["precision"].to_list(),
            customdata=points.select(_CELL_COLUMNS).rows(),
            name=name,
            mode="lines" if len(points) > 1 else "markers",
            line=line,
            hovertemplate=_CELL_HOVER,
        )
    if model["gate_precision"] is not None:
        _mark_in_use(figure, model["gate_recall"], model["gate_precision"])
    if model["min_precision"] is not None:
        line = {"color": ORANGE, "width": 1, "dash": "dash"}
        figure.add_hline(model["min_precision"], line=line, name="floor", showlegend=True)
    return figure


def cluster_map(users: pl.DataFrame, clusters: pl.DataFrame) -> go.Figure:
    figure, colours = _figure(), cluster_colours(clusters)
    favourites = dict(clusters.select("cluster", "favourite_items").rows())
    for (cluster,), members in users.sort("cluster").group_by("cluster", maintain_order=True):
        about = f"cluster {cluster}: {_as_text(favourites[cluster] or 'no favourites')}"
        figure.add_scatter(
            x=members["x"].round_sig_figs(4).to_list(),
            y=members["y"].round_sig_figs(4).to_list(),
            text=[f"user {_as_text(user)}" for user in members["user_id"]],
            # Not written into the template, where a title could hold a placeholder of its own.
            meta=[about],
            hovertemplate="%{text}<br>%{meta[0]}<extra></extra>",
            mode="markers",
            marker={"color": colours[cluster], "size": 6, "opacity": 0.7},
        )
        figure.add_annotation(
            x=members["x"].median(),
            y=members["y"].median(),
            text=f"<b>{cluster}</b>",
            showarrow=False,
            bgcolor="rgba(255, 255, 255, 0.85)",
            bordercolor=colours[cluster],
            borderpad=3,
        )
    figure.update_layout(showlegend=False, margin={"l": 8, "b": 8, "t": 8})
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)


def distances(pairs: pl.DataFrame) -> go.Figure:
    figure = _figure("cluster", "cluster")
    figure.add_heatmap(
        x=pairs["cluster"].cast(pl.String).to_list(),
        y=pairs["other_cluster"].cast(pl.String).to_list(),
        z=pairs["distance"].round(4).to_list(),
        colorscale=_BLUES,
        reversescale=True,
        showscale=False,
        xgap=2,
        ygap=2,
        texttemplate="%{z:.2f}",
        hovertemplate="clusters %{x} and %{y}: %{z:.3f}<extra></extra>",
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
        points = steps.filter(round=round_).drop_nulls(column)
        if len(points):
            figure.add_scatter(
                x=points["step"].to_list(),
                y=points[column].to_list(),
                name=name,
                mode="lines+markers",
                line={"color": colour},
                marker={"size": 5},
                hovertemplate="step %{x}: %{y:.4f}<extra></extra>",
            )
    return figure


def _figure(x_title: str = "", y_title: str = "") -> go.Figure:
    axis: dict[str, Any] = {"gridcolor": "#edf0f4", "zeroline": False, "automargin": True}
    axis |= {"showline": True, "linecolor": "#cfd5de"}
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
            "hoverlabel": {"bgcolor": "white", "font": {"color": INK}},
        }
    )


def _mark_in_use(figure: go.Figure, x: float, y: float) -> None:
    marker = {"color": ORANGE, "size": 12, "line": {"color": "white", "width": 2}}
    figure.add_scatter(x=[x], y=[y], name="in use", mode="markers", marker=marker, hoverinfo="skip")


def _as_text(text: str) -> str:
    """plotly reads tags and entities in labels, links included."""
    short = text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
    return escape(short, quote=False)
