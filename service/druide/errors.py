"""Faults that the user can mend. Each message names the cause and the remedy."""


class DruideError(Exception):
    """The command line prints these without a traceback; the API answers with `status`."""

    status = 422


class NotFoundError(DruideError):
    status = 404


class ConflictError(DruideError):
    status = 409


class TooLargeError(DruideError):
    status = 413


class UnsupportedFormatError(DruideError):
    status = 415


class UnavailableError(DruideError):
    """Overload, or a part that is down: the same request may work later."""

    status = 503
