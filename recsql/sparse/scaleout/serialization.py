"""Arguments and results as files in the shared folder.

Through the scheduler, a factor table would be copied many times, and kept for as long as its task.
"""

import pickle
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from recsql.kernels.arrays import aligned_zeros


def new_path(folder: Path) -> Path:
    return folder / uuid4().hex


def write(folder: Path, content: Any) -> Path:
    """A new file: the pickle and its arrays' sizes, then the arrays, which are not copied."""
    arrays: list[pickle.PickleBuffer] = []
    outline = pickle.dumps(content, protocol=5, buffer_callback=arrays.append)
    path = new_path(folder)
    with path.open("wb") as file:
        pickle.dump((outline, [array.raw().nbytes for array in arrays]), file)
        file.writelines(array.raw() for array in arrays)
    return path


def read(path: Path) -> Any:
    with path.open("rb") as file:
        outline, sizes = pickle.load(file)
        arrays = [aligned_zeros(size, np.uint8) for size in sizes]
        for array in arrays:
            file.readinto(array.data)
    return pickle.loads(outline, buffers=arrays)


def take(path: Path) -> Any:
    """Read a parcel that nobody else needs, and delete it."""
    content = read(path)
    path.unlink()
    return content
