"""The data outlives `down`, on the images before PostgreSQL 18 and on those since."""

import psycopg
import pytest

from tests.containers import stand_ins
from tests.containers.docker import docker, inspect
from tests.containers.stack import Stack, start_postgres
from tests.support import ROOT

TODAY = ["docker-compose.yml"]
FIRST_RELEASE = [*TODAY, "first-release.yml"]
RESCUE = "mkdir /var/lib/postgresql/17 && cp -a /old /var/lib/postgresql/17/docker"
LAYOUTS = pytest.mark.parametrize("major", [17, 18])


class Volume(Stack):
    """A project of which only PostgreSQL runs."""

    nameless = frozenset()

    def __exit__(self, *details):
        super().__exit__(*details)
        if left := self.nameless & set(docker("volume", "ls", "--quiet").split()):
            docker("volume", "rm", *left)

    def use(self, major, files=TODAY):
        self.files = files
        self.variables["PUZZLEMILL_POSTGRES_IMAGE"] = stand_ins.image(f"postgres-{major}")

    def up_and_run(self, statement):
        mounts = inspect(start_postgres(self))["Mounts"]
        self.nameless |= {m["Name"] for m in mounts if m["Destination"].endswith("/data")}
        with psycopg.connect(self.urls()["PUZZLEMILL_DATABASE_URL"]) as connection:
            return connection.execute(statement).rowcount

    def fill(self):
        self.up_and_run("CREATE TABLE kept AS SELECT generate_series(1, 3)")

    def is_whole(self):
        return self.up_and_run("SELECT * FROM kept") == 3

    def shell(self, script, *options):
        return self("run", "--rm", "-T", *options, "postgres", "sh", "-ec", script).stdout

    def refusal(self):
        done = self("run", "--rm", "-T", "postgres", check=False)
        assert done.returncode == 1
        return done.stdout + done.stderr


@pytest.fixture
def volume(clone, variables):
    with Volume(clone, TODAY, variables) as project:
        yield project


@LAYOUTS
def test_down_keeps_the_data_and_another_major_version_is_refused(volume, major):
    volume.use(major)
    volume.fill()
    volume("down")
    assert volume.is_whole()
    volume("down")

    volume.shell("cd /var/lib/postgresql; mv 15 14; echo 14 > 14/docker/PG_VERSION")
    assert "set PUZZLEMILL_POSTGRES_IMAGE=postgres:14" in volume.refusal()
    assert volume.shell("cat /var/lib/postgresql/*/docker/PG_VERSION").split() == ["14"]


@LAYOUTS
def test_the_first_releases_data_opens_and_then_outlives_down(volume, major):
    volume.use(major, FIRST_RELEASE)
    volume.fill()
    volume.use(major)
    assert volume.is_whole()
    volume("down")
    assert volume.is_whole()


def test_data_that_the_first_release_left_in_a_nameless_volume_can_be_rescued(volume):
    volume.use(17, FIRST_RELEASE)
    volume.fill()
    volume("down")
    volume.use(18)
    assert "nameless volume" in volume.refusal()

    [lost] = volume.nameless
    volume.use(17)
    assert RESCUE in (ROOT / "docs/operations.md").read_text()
    volume.shell(RESCUE, "-v", f"{lost}:/old")
    assert volume.is_whole()
