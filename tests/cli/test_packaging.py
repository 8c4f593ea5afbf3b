import importlib.util
import io
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from blender_addon.packaging import application, extension, wheels
from bridge.errors import InputError
from tests.command import craneway

ROOT = Path(__file__).parents[2]
FOLDERS = {"blender_addon": "blender_addon", "bridge": "bridge", "simcore": "simcore", "assets": "craneway_assets"}


def test_the_manifest_and_the_package_have_one_version():
    assert extension.version() == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_it_carries_what_its_libraries_need_and_not_what_blender_has():
    carried = set(wheels.libraries())
    assert {"simpy", "shapely", "cattrs", "attrs", "et-xmlfile", "markupsafe"} <= carried
    assert not {"bpy", "numpy", "pytest", "ifcopenshell", "distributed"} & carried


def test_a_change_to_any_file_is_a_new_release_of_the_core(tmp_path, monkeypatch):
    monkeypatch.setattr(extension, "ADD_ON", shutil.copytree(extension.ADD_ON, tmp_path / "add_on"))
    before = extension.core_release()
    (tmp_path / "add_on/ui/more.py").touch()
    assert before != extension.core_release() == extension.core_release()


def test_without_the_libraries_an_earlier_zip_is_kept(tmp_path):
    (tmp_path / "craneway.zip").write_text("earlier")
    offline = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    done = craneway("build", "-o", tmp_path / "craneway.zip", env=offline)
    assert (done.returncode, done.stderr[:29]) == (2, "Cannot download the libraries")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--blender", "absent"), "There is no Blender at absent\nInstall Blender 4.2 or later"),
        (("--blender", sys.executable), "does not start as Blender does"),
        (("absent.blend",), "There is no file absent.blend"),
        ((ROOT / "assets",), "is not a .blend. Make one from it first: craneway import"),
    ],
)
def test_open_says_what_is_missing(words, message):
    done = craneway("open", *words)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (b"BLENDER17-01v0500", r"(?s)4.2.0 cannot read .* saved by a newer Blender, 5.0. .* `craneway export "),
        (b"BLENDER-v402", "is damaged: Blender 4.2.0 cannot read it"),
    ],
)
def test_a_file_that_blender_cannot_read_is_explained(tmp_path, header, message):
    (tmp_path / "site.blend").write_bytes(header)
    opens_nothing = application.Blender(Path(sys.executable), "4.2.0", "3.11", "linux-x64", ())
    with pytest.raises(InputError, match=message):
        application.check_opens(opens_nothing, tmp_path / "site.blend")


def test_blender_is_found_by_its_folder_or_in_a_usual_place(tmp_path, monkeypatch):
    monkeypatch.delenv("CRANEWAY_BLENDER", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    for version in ("3.6", "4.5", "5.0"):
        program = tmp_path / f"Blender Foundation/Blender {version}/blender.exe"
        program.parent.mkdir(parents=True)
        program.touch(0o755)
    assert application.find_program() == application.find_program(str(program.parent)) == program
    with pytest.raises(InputError, match="There is no Blender at"):
        application.find_program(str(tmp_path))


@pytest.mark.slow
def test_the_zip_is_valid_and_has_wheels_for_every_platform_and_python(tmp_path):
    assert craneway("build", "-o", tmp_path, timeout=600).returncode == 0
    (path,) = tmp_path.iterdir()
    (validator,) = Path(importlib.util.find_spec("bpy").origin).parent.rglob("blender_ext.py")
    assert subprocess.run([sys.executable, validator, "validate", path]).returncode == 0
    archive = ZipFile(path)
    listed = [name.removeprefix("./") for name in tomllib.loads(archive.read(extension.MANIFEST).decode())["wheels"]]
    assert listed == [name for name in archive.namelist() if name.endswith(".whl")]
    for library in ("shapely", "markupsafe"):
        for python in ("cp311", "cp313"):
            found = [name for name in listed if name.lower().startswith(f"wheels/{library}-") and python in name]
            for tag in ("linux", "win_amd64", "macosx"):
                assert any(tag in name for name in found), (library, python, tag)
            # Blender 4.2.0 takes the last by name, and has Python 3.11.
            assert "cp311" in max(name for name in listed if library in name.lower() and "win_amd64" in name)
    assert archive.read("LICENSE") == (ROOT / "LICENSE").read_bytes()
    core = ZipFile(io.BytesIO(archive.read(listed[-1])))
    assert core.read("craneway_assets/site.blend") == (ROOT / "assets/site.blend").read_bytes()


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_runs_away_from_the_checkout(tmp_path):
    source = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", "*.blend1"))
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, source], check=True)
    wheel = ZipFile(next(tmp_path.glob("*.whl")))
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    wheel.extractall(tmp_path / "installed")
    code = "from blender_addon.packaging import extension as e; print(e.ADD_ON, e.core_release(), sep='\\n')"
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "installed", text=True).splitlines()
    assert said == [str(tmp_path / "installed/blender_addon"), extension.core_release()]
