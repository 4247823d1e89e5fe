"""Images that stand in for python, postgres and redis, made from Debian's packages.

They need no image registry. Each keeps the conventions of the public image that the compose
files rely on: its user, its folders, its variables and its entry point.
"""

import functools
import hashlib
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from tests.containers.docker import docker, run

SUITE, POSTGRESQL = "bookworm", 15
PACKAGES = f"python3-venv,postgresql-{POSTGRESQL},redis-server"
UNUSED = ("libllvm", "libz3", "perl", "libperl", "locales", "libc-l10n", "apt", "libapt")
PIP_SETTINGS = ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_TRUSTED_HOST", "PIP_DEFAULT_TIMEOUT")

FILES = {
    "etc/passwd": (
        "root:x:0:0::/root:/bin/sh\n"
        "redis:x:998:998::/data:/bin/sh\n"
        "postgres:x:999:999::/var/lib/postgresql:/bin/sh\n"
    ),
    "etc/group": "root:x:0:\nredis:x:998:\npostgres:x:999:\n",
}
ENVIRONMENT = "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8"
# Docker compares the whole tree of files after each step, so there are few steps.
POSTGRES = """
    COPY postgres-entrypoint.sh /usr/local/bin/docker-entrypoint.sh
    ENV PATH=/usr/lib/postgresql/{server}/bin:$PATH PG_MAJOR={major} PGDATA={data}
    RUN install -d -o postgres -g postgres -m 1777 /var/lib/postgresql /var/run/postgresql {volume}
    STOPSIGNAL SIGINT
    VOLUME {volume}"""
HOME = "/var/lib/postgresql"
# Both PostgreSQL images hold the same server. They differ in where they keep its data.
RECIPES = {
    "python": "RUN mkdir -p /usr/local/bin && ln -s /usr/bin/python3 /usr/local/bin/python",
    "postgres-17": POSTGRES.format(
        server=POSTGRESQL, major=17, data=f"{HOME}/data", volume=f"{HOME}/data"
    ),
    "postgres-18": POSTGRES.format(
        server=POSTGRESQL, major=18, data=f"{HOME}/18/docker", volume=HOME
    ),
    "redis": "RUN install -d -o redis -g redis /data\nWORKDIR /data",
}


def images():
    """The variables that make compose use the stand-ins."""
    return {
        "PUZZLEMILL_PYTHON_IMAGE": image("python"),
        "PUZZLEMILL_POSTGRES_IMAGE": image("postgres-18"),
        "PUZZLEMILL_REDIS_IMAGE": image("redis"),
    }


@functools.cache
def image(name):
    """The tag of one stand-in. Docker keeps its layers for the next run."""
    contents = repr((SUITE, PACKAGES, UNUSED, FILES, ENVIRONMENT))
    version = hashlib.sha256(contents.encode()).hexdigest()[:12]
    base, tag = f"puzzlemill-stand-in-debian:{version}", f"puzzlemill-stand-in-{name}"
    # The run's other processes want the same images, and then find them made.
    lock = FileLock(Path(tempfile.gettempdir(), f"puzzlemill-stand-ins-{os.getuid()}.lock"))
    with lock, tempfile.TemporaryDirectory() as context:
        if not docker("images", "--quiet", base):
            _import_debian(base)
        shutil.copy(Path(__file__).with_name("postgres-entrypoint.sh"), context)
        index = _package_index(Path(context)) if name == "python" else []
        steps = [f"FROM {base}", RECIPES[name], *index]
        Path(context, "Dockerfile").write_text("\n".join(steps))
        docker("build", "--tag", tag, context)
    return tag


def _package_index(context):
    """The steps that let pip in the image reach whatever index pip here does."""
    steps = []
    settings = [f'{name}="{os.environ[name]}"' for name in PIP_SETTINGS if name in os.environ]
    if certificates := os.environ.get("PIP_CERT") or os.environ.get("SSL_CERT_FILE"):
        shutil.copy(certificates, context / "index.pem")
        steps.append("COPY index.pem /etc/index.pem")
        settings.append("PIP_CERT=/etc/index.pem")
    if settings:
        steps.append(f"ENV {' '.join(settings)}")
    return steps


def _import_debian(tag):
    """The packages are only unpacked. Setting them up would take longer than the tests."""
    with tempfile.TemporaryDirectory() as folder:
        downloads, root = Path(folder, "downloads"), Path(folder, "root")
        options = ["--download-only", "--variant=minbase", f"--include={PACKAGES}"]
        run("debootstrap", *options, SUITE, downloads)
        root.mkdir()
        unpack = [
            ["dpkg-deb", "--extract", package, root]
            for package in downloads.glob("var/cache/apt/archives/*.deb")
            if not package.name.startswith(UNUSED)
        ]
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(subprocess.check_call, unpack))
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
            (root / name).chmod(0o755)
        archive = Path(folder, "root.tar")
        skipped = [f"--exclude=./usr/share/{name}" for name in ("doc", "man", "locale")]
        run("tar", "-cf", archive, *skipped, "-C", root, ".")
        docker("import", f"--change={ENVIRONMENT}", archive, tag)
