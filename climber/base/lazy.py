"""A package's public names, each imported when it is used. This module imports nothing."""


class LazyExports:
    """Its two methods serve as a package's ``__getattr__`` and ``__dir__``."""

    def __init__(self, namespace: dict[str, object], modules: dict[str, str]) -> None:
        """``modules`` gives each name's module, by its path below ``climber``."""
        self._namespace = namespace
        self._modules = modules

    def get(self, name: str) -> object:
        """Import the module of a public name, and return that name's value."""
        if name not in self._modules:
            raise AttributeError(
                f"module {self._namespace['__name__']!r} has no attribute {name!r}"
            )
        return getattr(__import__(f"climber.{self._modules[name]}", fromlist=[name]), name)

    def names(self) -> list[str]:
        """All of the package's names, whether imported yet or not."""
        return sorted({*self._namespace, *self._modules})
