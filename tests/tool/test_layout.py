"""The tool's packages import one way, and the course imports the public module alone."""

import ast
from pathlib import Path

import pytest

import chiffres

ROOT = Path(__file__).resolve().parents[2]
TOOL = ROOT / "code/chiffres"
# Each may import itself and those before it. docs/architecture.md says what each holds.
PACKAGES = [
    "base", "project", "parse", "trace", "kernel", "run", "book", "gate", "render", "adoption",
    "commands",
]  # fmt: skip


def imports_in(path):
    """Each module of the tool that the file imports, even inside a function, with the names taken."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level or TOOL not in path.parents, f"{path} has a relative import"
            found = [(node.module or "", [alias.name for alias in node.names])]
        else:
            found = (
                [(alias.name, []) for alias in node.names] if isinstance(node, ast.Import) else []
            )
        yield from (each for each in found if each[0].split(".")[0] in ("chiffres", "cours"))


def test_each_package_imports_only_those_before_it():
    assert {path.parent.name for path in TOOL.glob("*/__init__.py")} == set(PACKAGES)
    wrong = [
        f"{path.relative_to(TOOL)} imports {module}"
        for rank, package in enumerate(PACKAGES, 1)
        for path in (TOOL / package).rglob("*.py")
        for module, _ in imports_in(path)
        if module.split(".")[:2] not in [["chiffres", name] for name in PACKAGES[:rank]]
    ]
    assert wrong == []


def test_there_are_at_most_five_loose_modules():
    assert len(list(TOOL.glob("*.py"))) <= 5


def test_the_course_imports_only_what_the_public_module_lists():
    files = [*(ROOT / "code/cours").rglob("*.py"), *(ROOT / "figures").rglob("*.py")]
    used = [each for path in files for each in imports_in(path) if each[0].startswith("chiffres")]
    assert {module for module, _ in used} == {"chiffres"}
    assert {name for _, names in used for name in names} <= set(chiffres.__all__)


@pytest.mark.parametrize(
    ("file", "signs"),
    [
        ("project/quarto_private.py", ["share / ", "share.glob", '".quarto" /', "FOLDER / "]),
        ("kernel/quarto.R", ["quarto$", "file.path(share"]),
        ("kernel/knitr.R", ["knitr:::", 'asNamespace("knitr")']),
        ("kernel/jupyter.py", ["from ipykernel"]),
        ("run/cells.py", ["from nbclient"]),
    ],
)
def test_the_private_code_of_another_project_is_used_in_one_file(file, signs):
    paths = [*TOOL.rglob("*.py"), *TOOL.rglob("*.R")]
    users = [path for path in paths if any(sign in path.read_text() for sign in signs)]
    assert users == [TOOL / file]
    assert "Tried with" in users[0].read_text()
