"""The package, installed away from the checkout, in a folder with modules of the user's own."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from tests.support import ROOT, cli, missing

OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--no-compile")
NEEDED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
USE = """
import puzzlemill, models
assert puzzlemill.__file__.startswith({target!r}) and models.MINE
with puzzlemill.connect() as mill:
    batch = mill.submit(["1 5 2/4 3 0"])
    batch.wait()
    print(batch.result(1).solution)
"""

downloads = pytest.mark.skipif(
    not os.environ.get("PUZZLEMILL_LONG_TESTS"), reason="a long test, which downloads packages"
)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder, checkout=ROOT):
    """By way of an sdist, as a release would be."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, checkout)
    [built] = folder.glob("*.whl")
    names = zipfile.ZipFile(built).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"puzzlemill"}
    assert "puzzlemill/example.jsonl" in names
    assert any(name.endswith(".html") for name in names)
    return built


def git_url(_):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        missing("git, or the project's history,")
    return f"git+file://{ROOT}"


def clone_without_links(folder):
    """As Git makes it on Windows: each link is a small file that holds its target."""
    run("git", "-c", "core.symlinks=false", "clone", git_url(folder).removeprefix("git+"), folder)
    assert (folder / "puzzlemill" / "models").is_file()
    return folder


def wheel_without_links(folder):
    return wheel(folder, clone_without_links(folder / "clone"))


def test_a_clone_without_links_runs_the_example_and_finds_its_tests(tmp_path):
    clone, target = clone_without_links(tmp_path / "clone"), tmp_path / "installed"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--target", target, "--editable", clone)
    [path_file] = target.glob("*.pth")  # Python reads these only in its own site-packages
    elsewhere = {
        "cwd": tmp_path,
        "env": {**os.environ, "PYTHONPATH": path_file.read_text().strip()},
    }
    where = "import puzzlemill.models as found; print(found.__file__)"
    assert run(sys.executable, "-c", where, **elsewhere) == f"{clone}/models/__init__.py\n"
    example = ("solve", "--example", "--to=judge")
    assert run(target / "bin" / "puzzlemill", *example, **elsewhere) == cli(*example).stdout
    run(sys.executable, "-m", "pytest", "--collect-only", "tests/sliding", cwd=clone)


@pytest.mark.parametrize("tool", ["uv", pytest.param("pipx", marks=downloads)])
def test_the_readmes_install_as_a_tool_works_from_a_git_url(tool, tmp_path):
    if not importlib.util.find_spec(tool):
        missing(tool)
    [line] = re.findall(rf"^({tool} .*install) \.$", (ROOT / "README.md").read_text(), re.MULTILINE)
    env = {
        **os.environ,
        **dict.fromkeys(("PIPX_BIN_DIR", "UV_TOOL_BIN_DIR"), str(tmp_path / "bin")),
        **dict.fromkeys(("PIPX_HOME", "PIPX_MAN_DIR", "UV_TOOL_DIR"), str(tmp_path / "tools")),
        "PIPX_DEFAULT_BACKEND": "pip",
        **(borrowed_packages(tmp_path) if tool == "uv" else {}),
    }
    run(sys.executable, "-m", *line.split(), git_url(tmp_path), env=env)
    example = ("solve", "--example", "--to=judge")
    assert run(tmp_path / "bin/puzzlemill", *example, cwd=tmp_path, env=env) == cli(*example).stdout


def borrowed_packages(folder):
    """Settings by which uv downloads nothing, and the tool finds this environment's packages."""
    skipped = [f"{re.match(r'[a-z-]+', one)[0]}; sys_platform == 'none'" for one in NEEDED]
    (folder / "overrides.txt").write_text("\n".join(skipped))
    return {
        "PYTHONPATH": os.pathsep.join(path for path in sys.path if path.endswith("site-packages")),
        "UV_CACHE_DIR": str(folder / "cache"),
        "UV_OVERRIDE": str(folder / "overrides.txt"),
        "UV_PYTHON": sys.executable,
        **dict.fromkeys(("UV_OFFLINE", "UV_NO_BUILD_ISOLATION"), "1"),
    }


@pytest.mark.parametrize("source", [wheel, wheel_without_links, git_url])
def test_it_runs_beside_the_users_own_modules(source, tmp_path):
    target, work = tmp_path / "installed", tmp_path / "work"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--target", target, source(tmp_path))
    work.mkdir()
    for name in ("models", "solvers", "worker"):
        (work / f"{name}.py").write_text("MINE = True\n")
    elsewhere = {"cwd": work, "env": {**os.environ, "PYTHONPATH": str(target)}}
    assert run(sys.executable, "-c", USE.format(target=str(target)), **elsewhere) == "LURD\n"
    assert run(target / "bin" / "puzzlemill", "results", "--to=judge", **elsewhere) == "4\n"
