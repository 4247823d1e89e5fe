"""What pyproject.toml declares is what the code needs."""

import ast
import os
import sys
import tomllib
from importlib.metadata import packages_distributions, version

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.support import ROOT

pytestmark = pytest.mark.core

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
FOR_DEVELOPERS = {"test", "lint", "fuzz", "bench"}
FOR_USERS = [
    *map(Requirement, PROJECT["dependencies"]),
    *(Requirement(line) for name in EXTRAS.keys() - FOR_DEVELOPERS for line in EXTRAS[name]),
]


def imported_packages():
    for folder in ("puzzlemill", "solvers", "models", "worker"):
        for file in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    declared = {canonicalize_name(requirement.name) for requirement in FOR_USERS}
    providers = packages_distributions()
    others = set(imported_packages()) - sys.stdlib_module_names - {"puzzlemill", "_typeshed"}
    assert "numba" in others
    assert not {
        package
        for package in others
        if declared.isdisjoint(map(canonicalize_name, providers.get(package, [package])))
    }


@pytest.mark.parametrize(
    "requirement", sorted(FOR_USERS, key=str), ids=lambda requirement: requirement.name
)
def test_a_dependency_has_a_lower_bound_which_the_lowest_run_installs(requirement):
    """Another package may force a later version, and the bound would then go untested."""
    [bound] = [Version(one.version) for one in requirement.specifier if one.operator == ">="]
    if os.environ.get("PUZZLEMILL_TEST_VERSIONS") == "lowest":
        assert Version(version(requirement.name)).release[: len(bound.release)] == bound.release
