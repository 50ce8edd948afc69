"""Games spread over the machine's cores. Only a game's small record comes back from a worker."""

import gc
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from pathlib import Path

from weakside import feeds
from weakside.analysis.pipeline.game_cache import StoredGame, write_game
from weakside.analysis.pipeline.one_game import Settings, analyze_game
from weakside.analysis.progress import Finished, Progress
from weakside.engine import warm_up
from weakside.engine.errors import WeaksideError
from weakside.engine.models.sets import load_models
from weakside.feeds.archives import read_bytes
from weakside.feeds.discovery import Unpack

ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
IDLE_SECONDS = 20  # after which a worker leaves, as when its parent was killed

Result = StoredGame | str  # or why the file was skipped

_worker_settings: list[Settings] = []  # sent once, since they list a season's logs


def analyze_all(
    paths: Sequence[Path],
    settings: Settings,
    scratch: Path,
    jobs: int | None,
    progress: Progress,
    unpack: Unpack = read_bytes,
) -> Iterator[tuple[Path, Path, Result]]:
    """Each path when it is finished, with its draft folder."""
    if not paths:
        return
    total = len(paths)
    drafts = {path: scratch / str(index) for index, path in enumerate(paths)}
    # Here, so that the kernels are compiled once and not by every worker.
    warm_up(load_models(settings.models), lambda stage: progress(f"Loading kernels: {stage}", 0, total))
    if total == 1 or jobs == 1:
        for done, path in enumerate(paths):

            def show(share: float, done: int = done, name: str = path.name) -> None:
                progress(name, done + share, total)

            show(0)
            yield path, drafts[path], _attempt(path, settings, drafts[path], show, unpack)
            progress(Finished(path.name), done + 1, total)
        return

    import loky

    progress(f"Analysing {total} games", 0, total)
    pool = loky.ProcessPoolExecutor(
        min(total, jobs or loky.cpu_count()),
        timeout=IDLE_SECONDS,
        env=ONE_THREAD,
        initializer=_start_worker,
        initargs=(gc.get_threshold(), settings),
    )
    try:
        futures = {pool.submit(_attempt_in_worker, path, drafts[path]): path for path in paths}
        for done, future in enumerate(as_completed(futures), 1):
            path = futures.pop(future)
            yield path, drafts[path], future.result()
            progress(Finished(path.name), done, total)
    except BrokenExecutor:
        raise WeaksideError(
            "a worker was killed, perhaps for want of memory; run again with fewer --jobs to resume"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(collection: tuple[int, ...], settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's
    gc.set_threshold(*collection)  # as the parent has it
    _worker_settings.append(settings)


def _attempt_in_worker(path: Path, draft: Path) -> Result:
    return _attempt(path, _worker_settings[0], draft)


def _attempt(
    path: Path,
    settings: Settings,
    draft: Path,
    progress: Callable[[float], None] = lambda _: None,
    unpack: Unpack = read_bytes,
) -> Result:
    try:
        analysed = analyze_game(path, feeds.read_game(path, unpack=unpack), settings, progress)
    except Exception as error:  # whatever is wrong with one file, the season goes on
        known = isinstance(error, WeaksideError | OSError)
        reason = str(error) if known else f"{type(error).__name__}: {error}".splitlines()[0]
        return reason if path.name in reason else f"{path}: {reason}"
    # Outside the guard: a full disk is no fault of the file, and stops the run.
    write_game(draft, *analysed)
    return analysed[0]
