"""The meanings that the user gave to columns and values, with --column and --value."""

from collections.abc import Mapping

from climber.base.values import fold_id
from climber.boards.sheets.cells import id_text
from climber.boards.sheets.columns import IGNORE, fold_key


class UserMappings:
    """Replacements for column names and for values, which apply to every file of a command."""

    def __init__(
        self,
        columns: Mapping[str, str] | None = None,
        values: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        """The keys of ``values`` are pairs of a column's name or meaning, and the old value."""
        self._columns: dict[str, str] = {}
        self._values: dict[tuple[str, str], str] = {}
        self._unused: dict[object, str] = {}
        for name, meaning in (columns or {}).items():
            self._columns[_fold(name)] = meaning
            self._unused[_fold(name)] = f"column {name!r}"
        for (name, old), new in (values or {}).items():
            key = _fold(name), fold_id(id_text(old))
            self._values[key] = new
            self._unused[key] = f"value {old!r} of {name!r}"

    def column(self, name: str) -> str:
        """The meaning that the user gave to a column, or else its own name."""
        if not self._columns or (key := _fold(name)) not in self._columns:
            return name
        self._unused.pop(key, None)
        return self._columns[key]

    def value(self, value: object, *columns: str) -> object:
        """The user's replacement for a value in any of these columns, or else the value itself.

        It is None if the user said to ignore the value.
        """
        for column in columns if self._values else ():
            if (key := (_fold(column), fold_id(id_text(value)))) in self._values:
                self._unused.pop(key, None)
                return None if fold_id(self._values[key]) == IGNORE else self._values[key]
        return value

    def notes(self) -> list[str]:
        """A note for each mapping that was never used, which may be a typing mistake."""
        return [f"the {entry} was explained, but no file has it" for entry in self._unused.values()]


def _fold(name: str) -> str:
    return fold_key(name) or name.strip()
