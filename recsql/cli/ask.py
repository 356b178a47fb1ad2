"""The commands that ask a fitted model."""

from collections.abc import Callable
from typing import Any

import click

import recsql
from recsql.cli.options import database_argument, given, model_option
from recsql.cli.output import format_option, show

length_option = click.option("-n", "--n", type=int, help="How many rows.")


def item_filters(command: Callable[..., Any]) -> Callable[..., Any]:
    def or_none(ctx: click.Context, parameter: click.Parameter, ids: tuple[str, ...]) -> Any:
        return ids or None

    options = [
        click.option(
            "--allow", multiple=True, callback=or_none, help="Only this item; repeatable."
        ),
        click.option(
            "--deny", multiple=True, callback=or_none, help="Never this item; repeatable."
        ),
        click.option("--among", help="Only the items in this table's item_id column."),
        click.option("--where", help="A SQL condition on the loaded items, or on --among."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def asking(command: Callable[..., Any]) -> click.Command:
    """A command with the database first, and the options that every question takes."""
    return click.command()(database_argument(model_option(format_option(command))))


@asking
@click.argument("users", nargs=-1)
@length_option
@item_filters
@click.option("--include-rated", is_flag=True, help="Also offer what the user has rated.")
@click.option("--order-by", type=click.Choice(["relevance", "rating"]), help="What orders a list.")
@click.option("--alpha", type=float, help="The threshold under a penalty, for this call.")
@click.option("--beta", type=float, help="The threshold under an incentive, for this call.")
@click.option("--gamma", type=float, help="The cluster average that earns the incentive.")
def recommend(db: str, users: tuple[str, ...], output: str, **options: Any) -> None:
    """List the best items for USERS, or for everyone."""
    asked = users[0] if len(users) == 1 else users or None
    show(recsql.recommend(db, asked, **given(options)), output)


@asking
@click.argument("items", nargs=-1, required=True)
@length_option
@item_filters
def basket(db: str, items: tuple[str, ...], output: str, **options: Any) -> None:
    """List the best items for someone who likes ITEMS."""
    show(recsql.recommend_basket(db, items, **given(options)), output)


@asking
@click.argument("pairs", nargs=-1, required=True, metavar="USER ITEM | SOURCE")
def predict(db: str, pairs: tuple[str, ...], output: str, model: str) -> None:
    """Predict one rating, or one for each row of a file or table of pairs."""
    if len(pairs) > 2:
        raise click.UsageError("give a user and an item, or one file or table of pairs")
    show(recsql.predict(db, [pairs] if len(pairs) == 2 else pairs[0], model), output)


@asking
@click.argument("user")
@click.argument("item")
@length_option
def explain(db: str, user: str, item: str, output: str, **options: Any) -> None:
    """Say why ITEM is or is not recommended to USER."""
    show(recsql.explain(db, user, item, **given(options)), output)


@asking
@click.argument("item")
@length_option
@item_filters
def similar_items(db: str, item: str, output: str, **options: Any) -> None:
    """List the items most like ITEM."""
    show(recsql.similar_items(db, item, **given(options)), output)


@asking
@click.argument("user")
@length_option
def similar_users(db: str, user: str, output: str, **options: Any) -> None:
    """List the users who rate most like USER."""
    show(recsql.similar_users(db, user, **given(options)), output)


@asking
@click.argument("item")
@length_option
def best_users(db: str, item: str, output: str, **options: Any) -> None:
    """List the users to offer ITEM to."""
    show(recsql.best_users(db, item, **given(options)), output)
