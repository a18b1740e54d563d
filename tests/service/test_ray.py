import subprocess
import sys

import pytest

from tests.ray_cluster import isolated
from tests.server import clean_environment


def test_a_missing_extra_is_a_clear_error(tmp_path):
    code = "import sys; sys.modules['ray'] = None; from druide.cli.main import app; app()"
    command = [sys.executable, "-c", code, "serve", "--ray", "auto"]
    environment = clean_environment(data_dir=tmp_path, port=0)
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr == "druide: --ray needs the ray extra: in the clone, pip install '.[ray]'.\n"


@pytest.mark.timeout(600)
def test_on_a_real_cluster(tmp_path):
    options = ["-xsq", "-p", "no:cacheprovider", "--basetemp", tmp_path / "inner"]
    command = isolated("-m", "pytest", *options, "tests/service/on_ray.py")
    assert subprocess.run(command).returncode == 0
