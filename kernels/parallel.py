"""Compiling kernels on several cores. numba compiles one at a time, so other processes fill its cache."""

import atexit
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from numba.core import event

from weakside.kernels.compile import cache_folder

MOST_PROCESSES = 3  # each takes 400 MB, and no more would shorten the longest stage
POLL_SECONDS = 0.05

Stages = Mapping[str, Callable[[], object]]


class NotCached(Exception):
    pass


class OnlyCached(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, _: Any) -> None:
        if threading.current_thread() is self._thread:
            raise NotCached

    def on_end(self, _: Any) -> None: ...


def prepare(stages: Stages, progress: Callable[[str], object]) -> None:
    """Run each stage, which calls kernels, needs no other stage and can be pickled. Give the longest first.

    `progress` hears only of what has to be compiled.
    """
    lacking = {name: stage for name, stage in stages.items() if not _is_cached(stage)}
    if len(lacking) > 1:
        with suppress(OSError):  # a cache that cannot be written, or a process that cannot start
            _compile_elsewhere(lacking, progress)
        lacking = {name: stage for name, stage in lacking.items() if not _is_cached(stage)}
    for name, stage in lacking.items():
        progress(name)
        stage()


def _is_cached(stage: Callable[[], object]) -> bool:
    with suppress(NotCached), event.install_listener("numba:compile", OnlyCached()):
        stage()
        return True
    return False


def _compile_elsewhere(stages: Stages, progress: Callable[[str], object]) -> None:
    """Each stage is a file. A process takes one by renaming it, and deletes it when it is done."""
    import loky

    if (count := min(loky.cpu_count(), len(stages), MOST_PROCESSES)) < 2:
        return
    cache_folder().mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=cache_folder()).close()
    with TemporaryDirectory(prefix="weakside-") as folder, ExitStack() as running:
        for number, stage in enumerate(stages.values()):
            Path(folder, f"{number}.due").write_bytes(pickle.dumps(stage))
        processes, told = [], ""
        for _ in range(count):
            # What goes wrong there happens again here, and is reported then.
            command, none = [sys.executable, "-P", "-m", __name__, folder], DEVNULL
            process = running.enter_context(Popen(command, stdin=none, stdout=none, stderr=none))
            running.callback(process.kill)
            atexit.register(process.kill)  # this may be a thread that nobody waits for
            processes.append(process)
        while any(process.poll() is None for process in processes):
            left = [name for number, name in enumerate(stages) if any(Path(folder).glob(f"{number}.*"))]
            if left and told != (told := ", ".join(left)):
                progress(told)
            time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    import gc

    gc.disable()  # looking for garbage would take a tenth of the time
    for due in sorted(Path(sys.argv[1]).glob("*.due")):
        try:
            taken = due.rename(due.with_suffix(".taken"))
        except FileNotFoundError:
            continue
        pickle.loads(taken.read_bytes())()
        taken.unlink()
    os._exit(0)  # and so would freeing it
