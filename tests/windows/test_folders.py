"""Every test under Wine has the folders that break programs on Windows."""

import tempfile
from pathlib import Path

import platformdirs
import pytest
from windows.user32 import UNDER_WINE

import climber

FOLDERS = {
    "checkout": Path(climber.__file__).parents[2],
    "user": platformdirs.user_data_path(),
    "temporary": Path(tempfile.gettempdir()),
}


@pytest.mark.skipif(not UNDER_WINE, reason="run_wine_tests.py makes these folders")
@pytest.mark.parametrize("folder", FOLDERS)
def test_the_path_has_a_space_and_letters_that_the_ansi_code_page_lacks(folder):
    path = str(FOLDERS[folder].resolve())
    assert " " in path
    assert "?" in path.encode("mbcs", "replace").decode("mbcs")
