"""Every example in the manual runs, in the order of its page."""

import itertools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shopfile import demo_fixture  # noqa: F401
from tests.stockcli import CHECKOUT, binary

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
# tests/sql/test_walkthrough.py runs this page, and checks its results too.
OWN_TEST = "sql-only.md"


def examples(page):
    """(language, text). Neighbouring blocks of one language share a process, as a reader's do."""
    blocks = re.findall(r"^```(python|sql|sh)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    blocks = [block for block in blocks if "pip install" not in block[1]]  # .ci/run installs
    for language, group in itertools.groupby(blocks, key=lambda block: block[0]):
        yield language, "\n".join(text for _, text in group)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if any(examples(p)) and p.name != OWN_TEST], ids=lambda p: p.stem
)
def test_examples_run(page, demo, tmp_path):
    """A page starts with demo.duckdb. SQL runs there, or in the file that its first line names."""
    shutil.copyfile(demo, tmp_path / "demo.duckdb")
    shutil.copytree(CHECKOUT / "data", tmp_path / "data")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, text in examples(page):
        if page.stem != "tutorial":  # the others only need a file to go on with
            text = re.sub(r"^recsql demo (\S+)$", r"cp demo.duckdb \1", text, flags=re.M)
        named = re.match(r"-- duckdb (\S+)", text)
        command = {
            "python": [sys.executable, "-"],
            "sh": ["bash", "-euo", "pipefail"],
            "sql": [binary("2.0"), "-bail", named[1] if named else "demo.duckdb"],
        }[language]
        environment = os.environ | {"PATH": path}
        done = subprocess.run(
            command,
            input=text,
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{text}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
