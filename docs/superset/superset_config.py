"""Superset's settings for one person on one machine. start.py names this file."""

import os
from copy import deepcopy
from pathlib import Path

from superset.config import TALISMAN_CONFIG as _STOCK_TALISMAN_CONFIG

SECRET_KEY = Path(os.environ["SUPERSET_HOME"], "secret").read_text()
TRUSTED_HOSTS = ["127.0.0.1", "localhost"]

# The stock policy lets pages load a usage-counting pixel from outside.
TALISMAN_CONFIG = deepcopy(_STOCK_TALISMAN_CONFIG)
TALISMAN_CONFIG["content_security_policy"]["img-src"] = ["'self'", "blob:", "data:"]
