"""`recsql demo`."""

import shlex

import click

import recsql
from recsql.cli.output import notice, show
from recsql.demo import load_shop
from recsql.demo.compiling import compiling_ahead

QUERIES = """\
  FROM recsql.recommend(42, n := 5);
  FROM recsql.explain(42, {item});
  FROM recsql.buy_again(42, n := 3);
  FROM recsql.trending(n := 5);
  FROM recsql.bought_together(21, n := 3);
  FROM recsql.similar_items({item}, n := 5);
  INSERT INTO reviews VALUES (5000, {item}, 5, now()); FROM recsql.recommend(5000, n := 5);
  FROM recsql.clusters;
  FROM recsql.help();"""


@click.command()
@click.argument("db", default="demo.duckdb")
def demo(db: str) -> None:
    """Make a synthetic shop in DB (demo.duckdb), fit it, and show some lists."""
    with compiling_ahead():
        notice(load_shop(db))
        notice("Fitting. The first run also compiles the kernels, which later runs reuse.")
        notice(recsql.fit(db, clusters="auto"))
    lists = recsql.recommend(db, [7, 42], n=5)
    click.echo("\nLists for two customers of the synthetic shop:\n")
    show(lists)
    click.echo(f"\nOpen it with `duckdb {shlex.quote(db)}`, which needs no Python, and try:\n")
    click.echo(QUERIES.format(item=lists["item_id"][5]))
