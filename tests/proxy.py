"""A server behind real nginx, under a path prefix, configured as the manual says."""

import contextlib
import re
import subprocess

from tests.needs import ROOT, program
from tests.server import Server, free_port, wait_for


@contextlib.contextmanager
def behind_nginx(folder, *arguments, **settings):
    """Yields the server and its public URL."""
    port = free_port()
    public_url = f"http://127.0.0.1:{port}/druide"
    manual = (ROOT / "docs" / "deployment.md").read_text()
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    with Server(folder, *arguments, public_url=public_url, **settings) as server:
        location = location.replace(":8000", f":{server.port}")
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
            + "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        with subprocess.Popen(command) as nginx:
            try:
                wait_for((folder / "nginx.pid").exists, "nginx")
                yield server, public_url
            finally:
                nginx.terminate()
