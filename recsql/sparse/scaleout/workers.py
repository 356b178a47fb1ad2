"""A job's connection to a Dask cluster, and the folder that it shares with the workers."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

lazy import distributed

from recsql.errors import OptionError, RecsqlError
from recsql.runtime.options import Options, option
from recsql.runtime.threads import kernel_threads, thread_map

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
POLL_SECONDS = 5
RESTART_SECONDS = 40  # for a nanny or an operator to bring a worker back

Task = Callable[..., Any]
Calls = Sequence[tuple[Any, ...]]


@dataclass(frozen=True)
class Scheduling(Options):
    scheduler: str | None = option(None, str, "A Dask scheduler to run on, as tcp://host:port.")
    shared_folder: str | None = option(
        None, str, "A folder that the workers see at the same path; by default the temporary one."
    )


@dataclass(frozen=True)
class Workers:
    """A task's inputs are files or other tasks' results, so Dask can redo a dead worker's tasks.

    Through the scheduler, a factor table would be copied many times, and kept as long as its task.
    A call is `task(*the result of its future, *its own arguments, *shared)`.
    """

    client: Any
    folder: Path

    def addresses(self) -> list[str]:
        """The workers that are there now."""
        try:
            self.client.wait_for_workers(1, timeout=RESTART_SECONDS)
        except TimeoutError:
            raise RecsqlError(
                f"every Dask worker is gone, and none came back in {RESTART_SECONDS} s: "
                "see their logs, start them again, and give them more memory"
            ) from None
        return sorted(self.client.nthreads())

    def run(
        self, task: Task, own: Calls, shared: tuple[Any, ...], *futures: list[Any]
    ) -> list[Any]:
        """The result of a call for each entry of `own`."""
        parts = self._saved_calls(task, own, shared)
        sent = self.client.map(_call_and_send, *parts, *futures, pure=False)
        results = thread_map(_take, zip(map(self._result, sent)))
        thread_map(Path.unlink, zip({*parts[0], *parts[1]}))
        return results

    def keep(self, task: Task, own: Calls, shared: tuple[Any, ...], held: list[Any]) -> list[Any]:
        """Futures of the calls, whose results stay beside the `held` futures."""
        return self.client.map(_call, *self._saved_calls(task, own, shared), held, pure=False)

    def deal(self, task: Task, own: Calls) -> list[Any]:
        """Futures of the calls, each on another worker for as long as that one lives."""
        calls = zip(*self._saved_calls(task, own, ()), cycle(self.addresses()))
        return [
            self.client.submit(_call, *parts, workers=address, allow_other_workers=True, pure=False)
            for *parts, address in calls
        ]

    def _result(self, future: Any) -> Path:
        """Left to itself, Dask would wait for ever for a worker to run the task."""
        while True:
            try:
                future.exception(timeout=POLL_SECONDS)  # waits without asking the scheduler
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    return future.result()
                self.addresses()

    def _saved_calls(self, task: Task, own: Calls, shared: tuple[Any, ...]) -> list[list[Path]]:
        contents = [(self.folder, content) for content in ((task, shared), *own)]
        common, *each = thread_map(_save, contents)
        return [[common] * len(each), each]


@contextmanager
def connected(scheduler: Any, shared_folder: Any) -> Iterator[Workers | None]:
    """The workers behind an address or a `distributed.Client`, or None for this machine alone."""
    if scheduler is None:
        yield None
        return
    if find_spec("distributed") is None:
        raise OptionError("scheduler needs Dask: in recsql's checkout, run pip install '.[dask]'")
    with ExitStack() as stack:
        client = scheduler
        try:
            if not isinstance(client, distributed.Client):
                address = Scheduling(scheduler).scheduler
                client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
                stack.enter_context(client)
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (OSError, ValueError) as error:
            raise OptionError(f"no Dask worker answers at {scheduler}: {error}") from error
        # After an interrupt, a worker may still be writing there.
        scratch = TemporaryDirectory("", "recsql-", shared_folder, ignore_cleanup_errors=True)
        folder = stack.enter_context(scratch)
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


def _call(common: Path, own: Path, *held: Any) -> Any:
    task, shared = _load(common)
    with kernel_threads(distributed.get_worker().state.nthreads):
        return task(*held, *_load(own), *shared)


def _call_and_send(common: Path, own: Path, *held: Any) -> Path:
    return _save(common.parent, _call(common, own, *held))


def _sees(folder: Path) -> bool:
    return folder.is_dir()


def _save(folder: Path, content: Any) -> Path:
    path = folder / uuid4().hex
    with path.open("wb") as file:
        pickle.dump(content, file)
    return path


def _load(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


def _take(path: Path) -> Any:
    content = _load(path)
    path.unlink()
    return content
