import sys

import pytest
from filelock import FileLock

collect_ignore_glob = [] if sys.platform == "win32" else ["*.py"]


@pytest.fixture(scope="module", autouse=True)
def _one_game_at_a_time(tmp_path_factory):
    """Parallel workers share the desktop's mouse and keyboard."""
    with FileLock(tmp_path_factory.getbasetemp().parent / "desktop.lock"):
        yield
