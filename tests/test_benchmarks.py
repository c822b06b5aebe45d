"""The benchmarks are too long to run here, but they must keep up with the package's names."""

import ast

from samples import ROOT


def test_all_that_the_benchmarks_import_from_the_package_exists():
    imports = [
        node
        for path in ROOT.glob("benchmarks/*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("climber")
    ]
    assert imports
    exec(compile(ast.Module(imports, []), "benchmarks", "exec"), {})
