"""Imports go one way, those inside functions too. What is imported only for annotations does not count."""

import ast
import graphlib
from pathlib import Path

import shinsokaku

PACKAGE = Path(shinsokaku.__file__).parent
ORDER = (
    *("errors", "arrays", "atomic", "roles", "notebook", "results", "charts", "workers"),
    *("layers", "model_file", "vectors", "syntax", "formats", "taxonomy", "cases", "frames", "assembly"),
    *("predicates", "analyzer", "files", "distributed", "queries", "integrations", "web"),
    *("training", "cli", "__main__"),
)
"""A part may import only those before it."""
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imported_names(node):
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child)


NAMES = {module: set(imported_names(ast.parse(path.read_bytes()))) for module, path in MODULES.items()}
IMPORTS = {
    module: {name if name in MODULES else name.rpartition(".")[0] for name in names} & MODULES.keys()
    for module, names in NAMES.items()
}


def rank(module):
    return ORDER.index(module.split(".")[1])


def test_imports_go_one_way():
    assert "shinsokaku.frames" in IMPORTS["shinsokaku.analyzer"]
    assert [(own, other) for own in IMPORTS for other in IMPORTS[own] if rank(other) > rank(own)] == []
    graphlib.TopologicalSorter(IMPORTS).prepare()  # raises on a cycle within a part


def test_private_names_and_the_tokeniser_stay_where_they_belong():
    for module, names in NAMES.items():
        ours = (name for name in names - {"shinsokaku.__version__"} if name.startswith("shinsokaku."))
        assert not [name for name in ours if "._" in name], module
        assert module.startswith("shinsokaku.syntax.") or not any("sudachipy" in name for name in names)
