"""`python -m tests.benchmarks [SECTION...]` measures, and rewrites the tables of the page."""

import os
import time
from importlib import import_module
from pathlib import Path

import click

from tests.benchmarks.measuring import isolated
from tests.benchmarks.page import with_row

SECTIONS = [
    "next", "next_peers", "ablation", "quality", "quality_peers", "gate", "shortcuts",
    "speed", "features", "scale", "scaleout",
]  # fmt: skip
PAGE = Path(__file__).parents[2] / "docs" / "benchmarks.md"


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--only", multiple=True, help="Run the parts whose name holds this text. Repeatable.")
@click.option("--peers", help="The Python that has the peer libraries.")
@click.option("--release", help="A Python that has recsql 0.1.1, for the ratios to it.")
@click.option(
    "--sample", type=float, help="Try a section on this share of the data. Implies --dry."
)
@click.option("--dry", is_flag=True, help="Print the figures, and leave the page as it is.")
@click.option("--list", "listing", is_flag=True, help="Name the parts, and run nothing.")
@click.option("--page", default=PAGE, type=click.Path(exists=True, path_type=Path))
def main(sections, only, dry, listing, page, **settings):
    """Measure recsql beside its peers. For times, the machine must do nothing else."""
    for name, value in settings.items():
        if value is not None:
            os.environ[f"RECSQL_{name.upper()}"] = str(value)
    failed = []
    for section in sections or SECTIONS:
        for name, part in import_module(f"tests.benchmarks.{section}").PARTS.items():
            if only and not any(text in name for text in only):
                continue
            click.echo(f"# {section}: {name}")
            if not listing and not _ran(part, None if dry or settings["sample"] else page):
                failed.append(f"{section}: {name}")
    if failed:
        raise click.ClickException(f"these parts failed: {'; '.join(failed)}")


def _ran(part, page):
    started = time.perf_counter()
    rows, failure = isolated(part)
    for row in rows:
        click.echo(row)
        if page:
            page.write_text(with_row(page.read_text("utf-8"), row), "utf-8")
    click.echo(failure or f"({time.perf_counter() - started:.0f} s)")
    return not failure


if __name__ == "__main__":
    main()
