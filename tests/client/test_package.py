import subprocess
import sys
import tarfile
import zipfile

from tests.needs import ROOT

USE = """
import sys
sys.path.insert(0, sys.argv[1])
import druide_client
assert druide_client.wire.results.__file__.startswith(sys.argv[1])
print({name.partition(".")[0] for name in sys.modules} & {"druide", "cv2", "numpy", "onnxruntime"})
"""


def build(project, target, out):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", out]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    (built,) = out.iterdir()
    return built


def test_the_wheel_stands_alone_whether_built_from_the_checkout_or_the_sdist(tmp_path):
    project = ROOT / "clients" / "python"
    wheel = build(project, "wheel", tmp_path / "direct")
    with tarfile.open(build(project, "sdist", tmp_path / "sdist")) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    rebuilt = build(next((tmp_path / "source").iterdir()), "wheel", tmp_path / "rebuilt")

    with zipfile.ZipFile(wheel) as direct, zipfile.ZipFile(rebuilt) as indirect:
        assert sorted(direct.namelist()) == sorted(indirect.namelist())
        assert "druide_client/py.typed" in direct.namelist()
        assert not [name for name in direct.namelist() if "__pycache__" in name]
    used = subprocess.check_output([sys.executable, "-c", USE, wheel], cwd=tmp_path, text=True)
    assert used.strip() == "set()"
