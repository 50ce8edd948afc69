"""The service's own log: one JSON object a line on standard error, or plain lines on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime

STANDARD = {*logging.makeLogRecord({}).__dict__, "message", "color_message", "websocket"}


class Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        details = {name: value for name, value in record.__dict__.items() if name not in STANDARD}
        if record.exc_info:
            details["traceback"] = self.formatException(record.exc_info)
        when = datetime.fromtimestamp(record.created, UTC)
        if sys.stderr.isatty():
            rest = (f"{name}={value}" for name, value in details.items())
            return " ".join([f"{when.astimezone():%H:%M:%S}", record.getMessage(), *rest])
        time, level = when.isoformat(timespec="milliseconds"), record.levelname.lower()
        return json.dumps(
            {"time": time, "level": level, "message": record.getMessage(), **details}, default=str
        )


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Lines())
    # Below WARNING uvicorn logs each URL, where a careless client may have put a token.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("weakside").setLevel(logging.INFO)
