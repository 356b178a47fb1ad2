"""Pack the dashboard as a zip file that Superset imports, pointed at a published snapshot."""

import argparse
import json
from pathlib import Path
from zipfile import ZipFile

DASHBOARD = Path(__file__).resolve().parent / "dashboard"
_PLACEHOLDER = "duckdb:////path/to/dashboard.duckdb"


def uri_of(snapshot: Path) -> str:
    if "?" in str(snapshot.absolute()):
        raise SystemExit(f"Error: a database URI cannot hold the ? in {snapshot}: rename it")
    return f"duckdb:///{snapshot.absolute()}"


def write_bundle(snapshot: Path, out: Path) -> None:
    quoted_uri = json.dumps(uri_of(snapshot), ensure_ascii=False)
    with ZipFile(out, "w") as bundle:
        for file in sorted(DASHBOARD.rglob("*.yaml")):
            text = file.read_text(encoding="utf-8").replace(_PLACEHOLDER, quoted_uri)
            bundle.writestr(file.relative_to(DASHBOARD.parent).as_posix(), text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshot", type=Path, help="its path on the machine that runs Superset")
    parser.add_argument("out", type=Path, help="the zip file to write")
    arguments = parser.parse_args()
    if arguments.out.suffix != ".zip":
        parser.error(f"{arguments.out} must end in .zip")
    write_bundle(arguments.snapshot, arguments.out)
