"""Real Ray nodes. Ray calls out and listens widely, so it runs with loopback alone."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.needs import ROOT, missing, program


def is_isolated():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def isolated(*python_arguments):
    """A command that runs Python in new namespaces. Whatever it starts ends with it."""
    unshare = [
        program("unshare"),
        "--map-root-user",
        "--net",
        "--pid",
        "--mount-proc",
        "--kill-child",
    ]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        missing("this user may not make network namespaces")
    # The shell stays, as the first process, to reap orphans.
    script = f'{program("ip")} link set lo up && cd "$0" && "$@"; exit $?'
    return [*unshare, "sh", "-c", script, ROOT, sys.executable, *python_arguments]


@contextlib.contextmanager
def ray_cluster(head_cpus=1):
    assert is_isolated(), "start Ray only through `isolated`"
    # Ray's socket paths must be short.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        (Path(home) / "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(HOME=home, RAY_TMPDIR=home, RAY_USAGE_STATS_ENABLED="0")
        from ray.cluster_utils import Cluster

        head = {"num_cpus": head_cpus, "include_dashboard": False, "object_store_memory": 10**8}
        cluster = Cluster(initialize_head=True, head_node_args=head)
        try:
            yield cluster
        finally:
            cluster.shutdown()
