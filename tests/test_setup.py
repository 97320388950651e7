"""The set-up and CI scripts. Stand-ins replace the installers, but for one test of py-rattler."""

import bz2
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parent.parent
MICROMAMBA = """#!/bin/bash
while [ "$1" != -p ]; do shift; done
if [ "$3" = --no-deps ]; then echo "$4" >> "$HOME/unpacked"; exec mkdir -p "$2"; fi
echo "$*" >> "$HOME/calls"
mkdir -p "$2/bin" "$2/share" "$2/etc/conda/activate.d"
seq -f "Linking package-%g" 1200
echo "a warning" >&2
[ -n "$SLOW" ] && mkdir "$2/conda-meta" && touch "$2"/conda-meta/{a,b}.json && sleep 2
[ -e "$2/half" ] && exit 3
[ -n "$INTERRUPT" ] && touch "$2/half" && exit 1
for script in deno deno_dom quarto typst_activate; do touch "$2/etc/conda/activate.d/$script.sh"; done
ln -s /bin/true "$2/bin/npm"
ln -s /bin/true "$2/bin/pip"
"""


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "mon dépôt"
    shutil.copytree(ROOT / "code/setup", clone / "code/setup")
    shutil.copy(ROOT / "livre", clone)
    (tmp_path / "micromamba").write_text(MICROMAMBA)
    (tmp_path / "micromamba").chmod(0o755)
    (tmp_path / "python3").symlink_to(sys.executable)
    return clone


def prefix(clone, stderr=subprocess.PIPE, **variables):
    home = str(clone.parent)
    environment = {"HOME": home, "PATH": f"{home}:/usr/bin:/bin", **variables}
    command = [clone / "livre", "run", "printenv", "CONDA_PREFIX"]
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True
    )


def calls(clone):
    return (clone.parent / "calls").read_text().splitlines()


def test_set_up_happens_once_and_again_when_a_pin_changes(clone):
    first = prefix(clone)
    assert first.returncode == 0 and "[1/2]" in first.stderr
    assert prefix(clone).stdout == first.stdout and len(calls(clone)) == 1

    pins = clone / "code/setup/environment.yml"
    pins.write_text(pins.read_text().replace("quarto=1.9.", "quarto=1.10."))
    assert prefix(clone).stdout != first.stdout
    assert "quarto=1.10." in calls(clone)[1]


def test_a_data_package_is_unpacked_once_and_its_new_pin_keeps_the_environment(clone):
    first = prefix(clone).stdout
    prefix(clone)
    (clone / "code/setup/data-packages.txt").write_text("# A comment\r\nr-questionr=9.9\r\n")
    assert prefix(clone).stdout == first and len(calls(clone)) == 1
    unpacked = (clone.parent / "unpacked").read_text().split()
    assert len(unpacked) == 2 and unpacked[1] == "r-questionr=9.9"


def test_an_interrupted_set_up_recovers(clone):
    failed = prefix(clone, INTERRUPT="1")
    assert failed.returncode == 1 and "Run the command again" in failed.stderr
    again = prefix(clone)
    assert again.returncode == 0 and "was interrupted" in again.stderr


def test_a_set_up_that_works_prints_a_few_lines(clone):
    done = prefix(clone)
    assert done.returncode == 0
    assert len(done.stderr.splitlines()) < 10 and "a warning" not in done.stderr


def test_a_set_up_that_fails_prints_its_whole_log(clone):
    lines = prefix(clone, INTERRUPT="1").stderr.splitlines()
    assert {"Linking package-1", "Linking package-1200", "a warning"} <= set(lines)
    assert "micromamba failed" in lines[-1]


def test_a_terminal_shows_how_far_the_set_up_is(clone):
    screen, terminal = pty.openpty()
    prefix(clone, stderr=terminal, SLOW="1")
    os.close(terminal)
    shown = b""
    # Linux ends a terminal's output with an error.
    with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):
        while part := output.read(4096):
            shown += part
    assert re.search(rb"\d+ s, 2 of \d+ packages installed", shown)


def test_without_micromamba_py_rattler_installs_a_program_that_runs(clone, tmp_path):
    """The route of GitHub's runner, for real: it reaches PyPI and conda-forge."""
    pins = clone / "code/setup/environment.yml"
    few = re.findall(r"  - (?:bzip2|libgcc|libgomp|_openmp_mutex)=.*\n", pins.read_text())
    pins.write_text("dependencies:\n" + "".join(few))
    (tmp_path / "micromamba").unlink()
    for program in ("npm", "pip"):
        (tmp_path / program).symlink_to("/bin/true")
    folders = {"LIVRE_HOME": tmp_path / "livre", "RATTLER_CACHE_DIR": tmp_path / "rattler"}
    done = subprocess.run(
        [sys.executable, "-I", clone / "code/setup/install.py"],
        env=os.environ | folders | {"PATH": tmp_path},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0 and "py-rattler" in done.stderr, done.stderr
    bzip2 = Path(done.stdout.strip(), "bin/bzip2")
    assert bz2.decompress(subprocess.check_output([bzip2], input=b"livre")) == b"livre"
    [data] = (tmp_path / "livre").glob("r-questionr-*")
    assert [path.name for path in (data / "lib/R/library").iterdir()] == ["questionr"]


def test_a_home_that_r_cannot_live_in_is_refused(clone):
    assert "no space or accent" in prefix(clone, LIVRE_HOME=str(clone)).stderr


def test_an_unsupported_platform_gets_a_clear_message(clone):
    pretend = (
        "import platform, runpy; platform.machine = lambda: 'arm64';"
        "runpy.run_path('code/setup/install.py', run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-c", pretend],
        cwd=clone,
        capture_output=True,
        text=True,
        env=os.environ | {"LIVRE_HOME": str(clone.parent)},
    )
    assert done.returncode == 1 and "arm64 is not supported" in done.stderr


def test_every_package_is_pinned_to_one_version():
    lines = (
        (ROOT / "code/setup/environment.yml").read_text().partition("dependencies:")[2].splitlines()
    )
    pins = [line for line in lines if line.startswith("  - ")]
    assert pins and all(pin.count("=") == 1 and not set(pin) & set("<>*:/") for pin in pins)


def test_a_push_is_tested_and_published_only_after_the_one_before_it():
    workflow = yaml.safe_load((ROOT / ".github/workflows/publish.yml").read_text())
    assert workflow["concurrency"]["group"] == "${{ github.workflow }}-${{ github.ref }}"


LIVRE = """#!/bin/bash
[ "$1" = build ] && [ -d data ] && mkdir donnees && touch donnees/KaggleV2-May-2016.csv
echo "$* optional=$NOSHOW_OPTIONAL"
echo "$1 CI=$CI core=$OPENBLAS_CORETYPE ssl=$SSL_CERT_FILE" data/* donnees/* .chiffres/* >> "$HOME/calls"
[ "$1" = build ] && mkdir -p .chiffres && touch .chiffres/cache
[ "$1$CI" != "$(<"$HOME/failing")" ]
"""


STANDARD_PROGRAMS = (
    "bash",
    "cat",
    "cp",
    "dirname",
    "env",
    "install",
    "mkdir",
    "mktemp",
    "rm",
    "touch",
)
CHROMIUM = {"chromium": "", "chromedriver": ""}
APT = {"apt-get": 'echo "apt-get $*"', "sudo": 'echo sudo; shift; "$@"'}


def run_ci(clone, optional, programs=CHROMIUM, failing="nothing"):
    """With stand-ins for `programs`, and none of this machine's browsers or installers."""
    shutil.copytree(ROOT / ".ci", clone / ".ci")
    (clone / "livre").write_text(LIVRE)
    (clone.parent / "failing").write_text(failing)
    path = clone / "bin"
    path.mkdir()
    for name in STANDARD_PROGRAMS:
        (path / name).symlink_to(shutil.which(name, path=os.defpath))
    for name, script in programs.items():
        (path / name).write_text(f"#!/bin/bash\n{script}\n")
        (path / name).chmod(0o755)
    environment = {"PATH": str(path), "NOSHOW_OPTIONAL": optional, "OPENBLAS_CORETYPE": "Haswell"}
    environment |= {"HOME": str(clone.parent), "TMPDIR": str(clone.parent), "SSL_CERT_FILE": "ca"}
    return subprocess.run(
        ["bash", clone / ".ci/run"], env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize(("user", "present"), [(0, "chromium"), (1000, "chromedriver")])
def test_ci_installs_a_missing_chromium_or_driver_with_sudo_unless_root(clone, user, present):
    done = run_ci(clone, "true", APT | {"id": f"echo {user}", present: ""})
    assert done.returncode == 0
    assert re.search(r"apt-get .* install .* chromium chromium-driver", done.stdout)
    assert ("sudo" in done.stdout) == (user != 0)


def test_ci_installs_nothing_beside_chrome_and_its_driver(clone):
    done = run_ci(clone, "true", APT | {"google-chrome": "", "chromedriver": ""})
    assert done.returncode == 0 and "apt-get" not in done.stdout


def test_ci_stops_before_the_build_if_it_cannot_have_chromium(clone):
    done = run_ci(clone, "true", {"id": "echo 0", "apt-get": "exit 100"})
    assert done.returncode == 1 and "Chromium" in done.stderr and "build" not in done.stdout


@pytest.mark.parametrize("optional", ["", "false"])
def test_ci_fails_without_the_noshow_file(clone, optional):
    done = run_ci(clone, optional)
    assert done.returncode == 1 and "NOSHOW_URL" in done.stderr


def test_ci_for_a_fork_goes_on_without_the_noshow_file_and_says_so(clone):
    done = run_ci(clone, "true")
    assert done.returncode == 0
    assert "skipped" in done.stdout and "test --all optional=true" in done.stdout


@pytest.fixture
def with_data(clone):
    (clone.parent / "shared/data").mkdir(parents=True)
    (clone.parent / "shared/data/noshowappointments.zip").touch()
    return clone


def test_ci_that_has_the_noshow_file_runs_every_test_and_skips_nothing(with_data):
    assert "test --all optional=" in run_ci(with_data, "true").stdout.splitlines()


def test_ci_runs_as_a_newcomer_too_in_a_copy_with_the_cache_and_no_data_or_preset(with_data):
    assert run_ci(with_data, "").returncode == 0
    files = "data/noshowappointments.zip donnees/KaggleV2-May-2016.csv .chiffres/cache"
    assert sorted(call for call in calls(with_data) if call.startswith("test")) == [
        "test CI= core= ssl=ca data/* donnees/* .chiffres/cache",
        f"test CI=true core=Haswell ssl=ca {files}",
    ]
    assert all((with_data / name).exists() for name in files.split())
    assert list(with_data.parent.glob("tmp.*")) == []


@pytest.mark.parametrize("command", ["build", "test"])
def test_ci_fails_on_what_fails_only_for_a_newcomer(with_data, command):
    assert run_ci(with_data, "", failing=command).returncode == 1


def test_ci_fails_on_a_test_that_passes_for_a_newcomer_and_shows_both_runs(with_data):
    done = run_ci(with_data, "", failing="testtrue")
    assert done.returncode == 1
    assert re.search(r"(?s)test --all.*newcomer.*\nbuild.*\ntest", done.stdout)
    assert list(with_data.parent.glob("tmp.*")) == []


@pytest.mark.parametrize(
    ("arguments", "lints", "for_pytest"),
    [
        ([], True, "--numprocesses 2 -m not slow"),
        (["--all", "--durations", "9"], True, "--numprocesses 2 --durations 9"),
        (["tests/tool", "-k", "cache"], False, "tests/tool -k cache"),
    ],
)
def test_the_test_command_leaves_out_slow_tests_only_when_it_has_no_argument(
    clone, arguments, lints, for_pytest
):
    programs = Path(prefix(clone).stdout.strip(), "bin")
    for name in ("ruff", "mypy", "Rscript", "shellcheck", "actionlint", "chiffres", "pytest"):
        (programs / name).write_text(f'#!/bin/bash\necho "{name} $*"\n')
        (programs / name).chmod(0o755)
    environment = {"HOME": str(clone.parent), "PATH": f"{clone.parent}:/usr/bin:/bin"}
    command = [clone / "livre", "test", *arguments]
    *before, last = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert last == f"pytest {for_pytest}"
    assert ({"mypy ", "chiffres build"} <= set(before)) == lints
