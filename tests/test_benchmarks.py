"""The benchmarks are too long to run here, but they must keep up with the package's names."""

import ast

import pytest

from samples import ROOT


@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.name)
def test_all_that_a_benchmark_imports_from_the_package_exists(path):
    imports = [
        node
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("climber")
    ]
    assert imports
    exec(compile(ast.Module(imports, []), path, "exec"), {})
