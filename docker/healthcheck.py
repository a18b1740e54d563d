"""Fails unless the server in this container has a worker ready."""

import http.client
import os
import sys

connection = http.client.HTTPConnection("127.0.0.1", int(os.environ["DRUIDE_PORT"]), timeout=4)
connection.request("GET", "/readyz")
sys.exit(connection.getresponse().status != 200)
