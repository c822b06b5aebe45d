"""What a user has said that columns and values mean."""

from collections.abc import Mapping

from climber.base.values import fold_id
from climber.boards.sheets.cells import id_text
from climber.boards.sheets.columns import IGNORE, fold_key


class UserMappings:
    """Columns and values to be read as others, in every file of one command."""

    def __init__(
        self,
        columns: Mapping[str, str] | None = None,
        values: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        """``values`` is by a column's name or meaning, and the value that it holds."""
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
        """The name to read a column by."""
        if not self._columns or (key := _fold(name)) not in self._columns:
            return name
        self._unused.pop(key, None)
        return self._columns[key]

    def value(self, value: object, *columns: str) -> object:
        """What to read in place of a value, in a column of any of these names."""
        for column in columns if self._values else ():
            if (key := (_fold(column), fold_id(id_text(value)))) in self._values:
                self._unused.pop(key, None)
                return None if fold_id(self._values[key]) == IGNORE else self._values[key]
        return value

    def notes(self) -> list[str]:
        """One for each entry that no file has needed, which may be a slip."""
        return [f"the {entry} was explained, but no file has it" for entry in self._unused.values()]


def _fold(name: str) -> str:
    return fold_key(name) or name.strip()
