"""The options of `load`. Each settles something that a file cannot say for itself."""

from dataclasses import dataclass

from recsql.errors import OptionError
from recsql.runtime.options import Options, option


@dataclass(frozen=True)
class LoadOptions(Options):
    append: bool = option(False, bool, "Add to what is stored.")
    replace: bool = option(False, bool, "Replace the stored ratings.")
    zero: str | None = option(
        None, str, "Whether 0 is a rating or means not rated.", choices=("rating", "unrated")
    )
    dates: str | None = option(
        None, str, "How to read 01/02/2024.", choices=("day-first", "month-first")
    )
    decimal: str | None = option(
        None, str, "The decimal mark in numbers such as 1,234.", choices=("point", "comma")
    )
    encoding: str | None = option(
        None, str, "The encoding of text files that are not Unicode, such as cp1251."
    )
    header: bool | None = option(None, bool, "Whether a file's first row names its columns.")
    skip_blank_ids: bool = option(False, bool, "Leave out a file's rows that lack an id.")
    sheet: str | None = option(None, str, "The sheet to read from a workbook.")
    shape: str | None = option(
        None,
        str,
        "How ratings are laid out: an event per row, a row per user and a column per item, or a "
        "basket per line, with or without its user first.",
        choices=("long", "matrix", "baskets", "user-baskets"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.append and self.replace:
            raise OptionError("give append or replace, not both")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise OptionError(f"encoding {self.encoding!r} is unknown; try 'cp1252'") from None
