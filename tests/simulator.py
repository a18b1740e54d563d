"""`druide simulate` as a process of its own: a camera with a drawn signer standing before it."""

import contextlib
import json
import subprocess

from tests.server import DRUIDE, clean_environment


@contextlib.contextmanager
def simulated_camera():
    """Gives the URLs of its control link and of its video."""
    command = [*DRUIDE, "simulate", "--still", "--text", "", "--fps", "10", "--fov", "40"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=clean_environment()) as process:
        try:
            urls = json.loads(process.stdout.readline())
            yield urls["tcp"], urls["video"][0]
        finally:
            process.kill()
