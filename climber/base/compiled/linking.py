"""Numba's pipelines for a function that compiled code calls, and for one that Python calls.

Every caller links in a copy of each callee's LLVM code, and optimises that again with its own.
"""

from typing import Any, ClassVar

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _CalleeLibrary(JITCodeLibrary):
    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # it keeps this copy for the callers
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = Linkage.available_externally  # LLVM makes no code for these
        super()._finalize_final_module()


class _CallerLibrary(JITCodeLibrary):
    def _finalize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._finalize_final_module()


class _Pipeline(Compiler):
    library_class: ClassVar[type[JITCodeLibrary]]

    def compile_extra(self, function: Any) -> Any:
        library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        library.enable_object_caching()
        self.state.library = library
        return super().compile_extra(function)


class CalleePipeline(_Pipeline):
    """Makes no machine code of the function by itself, as none would ever run."""

    library_class = _CalleeLibrary


class CallerPipeline(_Pipeline):
    """Keeps the function's copies of its callees to itself.

    The copies round differently. With Numba's own linking, a copy that was loaded earlier under the
    same name is run instead, so results would depend on what had been compiled together.
    """

    library_class = _CallerLibrary
