"""A job's connection to a Dask cluster, and the folder that it shares with the workers."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from recsql.errors import OptionError, RecsqlError
from recsql.options import Options, option

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


@dataclass(frozen=True)
class Scheduling(Options):
    scheduler: str | None = option(None, str, "A Dask scheduler to run on, as tcp://host:port.")
    shared_folder: str | None = option(
        None, str, "A folder that the workers see at the same path; by default the temporary one."
    )


@dataclass(frozen=True)
class Workers:
    """Every input of a task is part of the task graph, so Dask can redo a dead worker's tasks."""

    client: Any
    folder: Path

    def new_path(self) -> Path:
        return self.folder / uuid4().hex

    def share(self, arguments: tuple[Any, ...]) -> Any:
        """A future of arguments that many tasks use. Each worker receives them once."""
        return self.client.submit(pickle.loads, pickle.dumps(arguments, protocol=5), pure=False)

    def submit(
        self, task: Callable[..., Any], own: Iterable[tuple[Any, ...]], *futures: Iterable[Any]
    ) -> list[Any]:
        """Futures of `task(*results of futures, own arguments)`, one for each entry of `own`."""
        # As bytes, because Dask would look inside tuples and take a named one apart.
        packed = [pickle.dumps((task, arguments), protocol=5) for arguments in own]
        return self.client.map(_run, packed, *map(list, futures), pure=False)

    def gather(self, futures: list[Any]) -> list[Any]:
        return self.client.gather(futures)


@contextmanager
def connected(scheduler: Any, shared_folder: Any) -> Iterator[Workers | None]:
    """The workers behind an address or a `distributed.Client`, or None for this machine alone."""
    if scheduler is None:
        yield None
        return
    try:
        import dask
        import distributed
    except ImportError:
        raise OptionError(
            "scheduler needs Dask: in recsql's checkout, run pip install '.[dask]'"
        ) from None
    with ExitStack() as stack:
        stack.enter_context(
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
        )
        client = scheduler
        try:
            if not isinstance(client, distributed.Client):
                address = Scheduling(scheduler).scheduler
                client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
                stack.enter_context(client)
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (OSError, ValueError) as error:
            raise OptionError(f"no Dask worker answers at {scheduler}: {error}") from error
        folder = stack.enter_context(TemporaryDirectory(prefix="recsql-", dir=shared_folder))
        workers = Workers(client, Path(folder).absolute())
        if not all(client.run(_sees, workers.folder).values()):
            raise OptionError(
                f"a worker cannot see {folder}: give a shared_folder that every machine mounts"
            )
        try:
            yield workers
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise RecsqlError(
                "the Dask cluster lost its scheduler, or one task killed several workers: "
                "see its logs, and give the workers more memory"
            ) from error


def _run(packed: bytes, *results: Any) -> Any:
    task, arguments = pickle.loads(packed)
    return task(*results, *arguments)


def _sees(folder: Path) -> bool:
    return folder.is_dir()
