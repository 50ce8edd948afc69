"""What version 0.1.0 stored of 75 synthetic seconds at 10 Hz, with `--threshold 1`. Never make it again.

sqlite/, redis/   a service's store: the whole as game `ended`, and its first 300 frames as `unended`
exported/         `games export ended`
analysed/         `analyze --pbp`, as game 0021500900. Its log has the second shot missed and the free throw
                  made, both against the tracking, and lacks the third shot.
"""

import tarfile
from pathlib import Path

import pytest


def unpack(folder):
    with tarfile.open(Path(__file__).with_name("format1.tar.xz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture
def released(tmp_path):
    return unpack(tmp_path / "released")
