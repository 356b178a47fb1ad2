"""`python -m tests.benchmarks [SECTION...]` prints each section as a Markdown table."""

import os
from importlib import import_module

import click

from tests.benchmarks.measuring import isolated, markdown

SECTIONS = ["quality", "gate", "speed", "features", "scale", "shortcuts", "scaleout"]


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--peers", help="The Python that has the peer libraries; by default this one.")
@click.option("--only", default="", help="Run only the parts whose name holds this text.")
def main(sections, peers, only):
    """Measure recsql beside its peers. Run it while the machine does nothing else."""
    if peers:
        os.environ["RECSQL_PEERS"] = peers
    for section in sections or SECTIONS:
        click.echo(f"\n## {section}")
        for name, part in import_module(f"tests.benchmarks.{section}").PARTS.items():
            if only in name:
                click.echo(f"\n### {name}\n\n{markdown(isolated(part))}")


if __name__ == "__main__":
    main()
