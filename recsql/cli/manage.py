"""The commands that look after a database."""

import click

import recsql
from recsql.cli.options import database_argument
from recsql.cli.output import format_option, notice, show

# The rest would not fit across a terminal. CSV and JSON have every column.
_IN_A_TABLE = ["model", "predictor", "clusters", "fitted_at", "ratings", "users", "items"]


@click.command()
@database_argument
@format_option
def models(db: str, output: str) -> None:
    """List the models in DB."""
    found = recsql.models(db)
    show(found.select(_IN_A_TABLE) if output == "table" else found, output)


@click.command()
@database_argument
@click.argument("model")
def drop_model(db: str, model: str) -> None:
    """Delete MODEL from DB. The ratings stay."""
    recsql.drop_model(db, model)
    notice(f"Dropped the model {model!r}.")


@click.command()
@database_argument
@click.argument("user")
def erase_user(db: str, user: str) -> None:
    """Remove USER from the ratings, the attributes and every model."""
    notice(recsql.erase_user(db, user))


@click.command()
@database_argument
def migrate(db: str) -> None:
    """Bring DB to today's format. Its ratings, models and lists stay the same."""
    recsql.migrate(db)
    notice(f"{db} has today's format.")


@click.command()
@database_argument
@click.option("--delete-ratings", is_flag=True, help="Also delete ratings stored only by recsql.")
def uninstall(db: str, delete_ratings: bool) -> None:
    """Remove everything that recsql made from DB. Your own tables stay."""
    recsql.uninstall(db, delete_ratings=delete_ratings)
    notice(f"Removed recsql from {db}.")
