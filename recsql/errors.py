"""Every error that recsql raises. A message is one line that says what to do."""


class RecsqlError(Exception):
    """Base class of all recsql errors."""


class InputError(RecsqlError):
    """A source is missing, malformed or ambiguous."""


class OptionError(RecsqlError):
    """An option is unknown or out of range."""


class DatabaseError(RecsqlError):
    """The database cannot be opened, read or written."""


class ModelError(RecsqlError):
    """A model does not exist, or cannot be fitted as asked."""


class LimitError(RecsqlError):
    """The work is past a stated limit, or would not fit in memory."""


def unknown_model(model: str) -> ModelError:
    return ModelError(f"no model is named {model!r}: fit it, or see recsql.models")
