"""The peers' side of each benchmark. It runs in their own Python, and knows nothing of recsql.

`python peers MODULE.FUNCTION` reads final.npz, tuning.npz and settings.json, and writes result.npz.
Each function imports its own library, so that a missing one stops no other.
"""

import sys
from importlib import import_module

import numpy as np

module, function = sys.argv[1].split(".")
np.savez("result.npz", **getattr(import_module(module), function)())
