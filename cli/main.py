"""The `weakside` command. Each module of `commands` adds its own, and imports its work only when run."""

import importlib
import io
import os
import pkgutil
import sys

import typer

from weakside.cli import commands

app = typer.Typer(
    help="Expected Action Value and holes in the defense, from basketball tracking.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{_module.name}").app)


def run() -> None:
    # No matrix here is large enough to share out, and the idle threads would spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file or pipe would get the locale's encoding, which on Windows cannot spell many a player.
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="replace")
    try:
        app()
    except Exception as error:
        from weakside.engine.errors import WeaksideError

        if not isinstance(error, WeaksideError | OSError):
            raise
        sys.exit(f"weakside: {error}")
