"""The commands that ask a fitted model."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import click
import polars as pl

import recsql
from recsql.cli.options import Decorator, database_argument, given, mirrored, model_option
from recsql.cli.output import format_option, save, show
from recsql.runtime.options import Options
from recsql.serving import rules
from recsql.serving.lists import for_many
from recsql.serving.words import Words

type Rows = pl.DataFrame | Iterable[pl.DataFrame]

length_option = click.option("-n", "--n", type=int, help="How many rows a list has.")
output_option = click.option(
    "-o", "--output", "path", metavar="FILE", help="Write a .parquet, .csv or .json file instead."
)


def as_words(ctx: click.Context, parameter: click.Parameter, ids: tuple[str, ...]) -> Words | None:
    return Words(ids) if ids else None


def for_users(question: Callable[..., Any]) -> Callable[..., Any]:
    users_from = click.option(
        "--users-from", metavar="SOURCE", help="A table or file with user_id, in place of USERS."
    )
    return click.argument("users", nargs=-1, callback=as_words)(users_from(question))


def taking(options: type[Options]) -> Decorator:
    """The filters and rules of a call, as options."""
    id_lists = {
        name: click.option(
            f"--{name}",
            multiple=True,
            callback=as_words,
            metavar="ID,ID",
            help=rules.Filters.__dataclass_fields__[name].metadata["help"] + " Repeatable.",
        )
        for name in rules.ID_LISTS
    }
    return mirrored(options, **id_lists)


def asking(question: Callable[..., Rows]) -> click.Command:
    """A command that takes the database first, and prints or saves the question's rows."""

    @functools.wraps(question)
    def command(output: str, path: str | None, **options: Any) -> None:
        rows = question(**given(options))
        if path is None:
            show(rows, output)
        else:
            save([rows] if isinstance(rows, pl.DataFrame) else rows, path)

    return click.command()(database_argument(model_option(format_option(output_option(command)))))


def _lone(users: Words | None) -> str | None:
    """The user, if there is plainly just one."""
    return users[0] if users and len(users) == 1 and not users.may_be_several() else None


@asking
@for_users
@length_option
@taking(rules.ListOptions)
def recommend(db: str, users: Words | None = None, **options: Any) -> Rows:
    """List the best items for USERS, or for everyone."""
    if user := _lone(users):
        return recsql.recommend(db, user, **options)
    return recsql.recommend_batches(db, users, **options)


@asking
@click.argument("items", nargs=-1, required=True, callback=as_words)
@length_option
@taking(rules.BasketOptions)
def basket(**options: Any) -> Rows:
    """List the best items for someone who likes ITEMS."""
    return recsql.recommend_basket(**options)


@asking
@for_users
@length_option
@taking(rules.Rules)
def buy_again(db: str, users: Words | None = None, **options: Any) -> Rows:
    """List the items that USERS, or everyone, are due to buy again."""
    if user := _lone(users):
        return recsql.buy_again(db, user, **options)
    return for_many(db, "buy_again_many", users, **options)


@asking
@length_option
@taking(rules.TrendOptions)
def trending(**options: Any) -> Rows:
    """List what sells now, or what is rising."""
    return recsql.trending(**options)


@asking
@click.argument("item", nargs=-1, required=True, callback=as_words, metavar="ITEMS...")
@length_option
@taking(rules.ItemRules)
def bought_together(**options: Any) -> Rows:
    """List what is bought in the same order as ITEMS."""
    return recsql.bought_together(**options)


@asking
@click.argument("pairs", metavar="SOURCE")
@taking(rules.Rules)
def rerank(**options: Any) -> Rows:
    """Rank your own candidates: a table or file with user_id and item_id."""
    return recsql.rerank(**options)


@asking
@click.argument("pairs", nargs=-1, required=True, metavar="USER ITEM | SOURCE")
def predict(db: str, pairs: tuple[str, ...], model: str) -> Rows:
    """Predict one rating, or one for each row of a file or table of pairs."""
    if len(pairs) > 2:
        raise click.UsageError("give a user and an item, or one file or table of pairs")
    return recsql.predict(db, [pairs] if len(pairs) == 2 else pairs[0], model)


@asking
@click.argument("user")
@click.argument("item")
@length_option
def explain(**options: Any) -> Rows:
    """Say why ITEM is or is not recommended to USER."""
    return recsql.explain(**options)


@asking
@click.argument("item")
@length_option
@taking(rules.ItemRules)
def similar_items(**options: Any) -> Rows:
    """List the items most like ITEM."""
    return recsql.similar_items(**options)


@asking
@click.argument("user")
@length_option
def similar_users(**options: Any) -> Rows:
    """List the users who rate most like USER."""
    return recsql.similar_users(**options)


@asking
@click.argument("item")
@length_option
@taking(rules.AudienceOptions)
def best_users(**options: Any) -> Rows:
    """List the users to offer ITEM to."""
    return recsql.best_users(**options)
