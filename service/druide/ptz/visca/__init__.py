"""The VISCA protocol, with no I/O and no clock: bytes and times come in as arguments."""
