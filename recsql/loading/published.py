"""The file names and columns of well-known data sets, and of folders laid out like them."""

import re
from collections.abc import Iterable
from pathlib import PurePath

_GENRES = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy "
    "Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
)
_COLUMNS = {
    "u.user": "user_id age gender occupation zip_code",
    "u.item": f"item_id title release_date video_release_date imdb_url {_GENRES}",
    "users.dat": "user_id gender age occupation zip_code",
    "movies.dat": "item_id title genres",
}
_EXTENSION = r"\.(csv|tsv|txt|dat|parquet|jsonl|ndjson|json|xlsx)(\.(gz|bz2|xz|zst))?"
_FILES = {
    "ratings": rf"u\.data|(ratings?|bx-book-ratings|rating_final){_EXTENSION}",
    "users": rf"u\.user|(users|bx-users|userprofile|usercuisine|userpayment){_EXTENSION}",
    "items": rf"u\.item|(items|movies|books|products|bx-books|geoplaces2|chefmoz\w+){_EXTENSION}",
}


def column_names(file_name: str, width: int) -> list[str] | None:
    """The columns of a MovieLens file, which has no header."""
    names = _COLUMNS.get(re.sub(r"\.(gz|bz2|xz|zst)$", "", file_name.lower()), "").split()
    return names if len(names) == width else None


def files_for(role: str, members: Iterable[str]) -> list[str]:
    """The members of a folder or archive that hold this role, from the highest level with any."""
    named = [m for m in members if re.fullmatch(_FILES[role], PurePath(m).name.lower())]
    top = min((len(PurePath(member).parts) for member in named), default=0)
    return sorted(member for member in named if len(PurePath(member).parts) == top)
