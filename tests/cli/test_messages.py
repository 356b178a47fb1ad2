import click
import pytest

from recsql.cli import messages


@click.command()
@click.option("-n", "--n")
@click.option("--header/--no-header")
@click.option("--skip-blank-ids", is_flag=True)
@click.option("--zero")
@click.option("--columns", multiple=True)
@click.option("--unrated", multiple=True)
@click.option("--scale")
@click.option("--min-precision")
def command():
    pass


@pytest.mark.parametrize(
    ("python", "shell"),
    [
        ("or give header=False if so", "or give --no-header if so"),
        ("it's blank: give skip_blank_ids=True.", "it's blank: give --skip-blank-ids."),
        ("give zero='unrated', or zero='rating'", "give --zero unrated, or --zero rating"),
        (
            "give columns={'rating': 'my stars'}, or {'rating': None} for purchases",
            "give --columns rating='my stars', or --columns rating= for purchases",
        ),
        ("name it with columns={'user_id': ...}", "name it with --columns user_id=..."),
        ("name another with columns=", "name another with --columns"),
        ("unrated=[-1, 99] or scale=(1, 5)", "--unrated -1,99 or --scale 1,5"),
        ("min_precision=0.8 is out of reach", "--min-precision 0.8 is out of reach"),
        ("n must be 1 or more: lower min_precision", "-n must be 1 or more: lower --min-precision"),
        ("no column 'zero=1' or 'a min_precision b'", None),
        ("zero=1/a.parquet and min_precision.csv have no user_id", None),
    ],
)
def test_options_are_named_as_the_shell_takes_them(python, shell):
    messages.learn(command)
    assert messages.for_the_shell(python) == (shell or python)
