"""Logs on standard error, as plain lines or as JSON."""

import json
import logging
import os
from datetime import UTC, datetime


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().strip(),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, ensure_ascii=False)


def configure_logs(level: str, style: str) -> None:
    handler = logging.StreamHandler()
    plain = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JsonFormatter() if style == "json" else plain)
    # Libraries only warn, at any level: below that they print queries and headers, secrets and all.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("druide").setLevel(level.upper())
    logging.captureWarnings(True)


def configure_worker_logs() -> None:
    configure_logs(os.environ["DRUIDE_LOG_LEVEL"], os.environ["DRUIDE_LOG_FORMAT"])
