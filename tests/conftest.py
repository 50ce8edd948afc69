import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = [f"tests.fixtures.{path.stem}" for path in Path(__file__).parent.glob("fixtures/[!_]*.py")]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

HUNG_SECONDS = 300


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol():
    """A test that hangs fails where it stands, and its fixtures still stop their servers."""
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail(f"still running after {HUNG_SECONDS} s"))
    signal.setitimer(signal.ITIMER_REAL, HUNG_SECONDS, 30)  # and again, should its cleaning up hang too
    try:
        return (yield)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI may skip nothing, but for the real games when it was given none."""
    report = yield
    excused = not os.environ.get("WEAKSIDE_DATA") and "WEAKSIDE_DATA" in str(report.longrepr)
    if report.skipped and os.environ.get("CI") and not excused:
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("WEAKSIDE_DATA")
    if not folder:
        pytest.skip("WEAKSIDE_DATA does not name a folder of real games")
    return Path(folder).resolve()
