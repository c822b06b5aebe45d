"""A digest of source code, to key whatever is cached from that code's results."""

import hashlib
from pathlib import Path


def source_digest(*paths: Path) -> str:
    """Sixteen hex digits that change when any of these files is edited or renamed.

    A folder stands for every ``.py`` file below it. The digest does not depend on line ends, on
    the operating system or on where the files are installed. A missing path is an ``OSError``.
    """
    digest = hashlib.sha256()
    for path in paths:
        files = path.rglob("*.py") if path.is_dir() else [path]
        named = {file.relative_to(path.parent).as_posix(): file for file in files}
        for name in sorted(named):
            content = b"\n".join(named[name].read_bytes().splitlines())
            digest.update(f"{name!a} {len(content)}\n".encode() + content)
    return digest.hexdigest()[:16]
