"""This machine's processor, as LLVM sees it."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any


def target_machine() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(*_model(), 3, reloc, "jitdefault", jit=True)


def load(codes: Iterable[bytes]) -> Any:
    """Link some machine code into this process. It stays for as long as the result is kept."""
    from llvmlite import binding

    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
    for code in codes:
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


@cache
def maker() -> str:
    """All that decides the machine code, besides the source of the stages."""
    import llvmlite

    files = ("builder.py", "lowering.py", "processor.py")
    own = b"".join(Path(__file__).with_name(name).read_bytes() for name in files)
    return f"{llvmlite.__version__} {_model()} {hashlib.sha256(own).hexdigest()}"


@cache
def _model() -> tuple[str, str]:
    from llvmlite import binding

    try:
        return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    except RuntimeError:  # not every system can list them
        return binding.get_host_cpu_name(), ""
