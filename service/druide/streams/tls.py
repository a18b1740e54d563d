"""Checking the certificate of an rtsps:// or https:// camera."""

import socket
import ssl
from urllib.parse import urlsplit

from druide.streams.urls import scheme_of
from druide.wire.streams import Source

_PORTS = {"rtsps": 322, "https": 443}


def tls_options(source: Source) -> dict[str, str]:
    """For FFmpeg. As PyAV builds it, it would look for the authorities at Red Hat's path only."""
    options = {"tls_verify": str(int(source.verify_tls))}
    if authorities := ssl.get_default_verify_paths().cafile:
        options["ca_file"] = authorities
    return options


def certificate_fault(source: Source, timeout: float) -> str | None:
    """Why the certificate is refused, if it is. FFmpeg tells no such fault from an unknown host."""
    usual_port = _PORTS.get(scheme_of(source.url))
    if not (usual_port and source.verify_tls):
        return None
    address = urlsplit(source.url.strip())
    try:
        with socket.create_connection(
            (address.hostname, address.port or usual_port), timeout
        ) as tcp:
            ssl.create_default_context().wrap_socket(tcp, server_hostname=address.hostname).close()
    except ssl.SSLCertVerificationError as error:
        return error.verify_message.rstrip(".")
    except OSError:
        pass  # some other fault, which the caller explains
    return None
