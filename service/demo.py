"""Synthetic games, one after another, fed to the service through its own socket."""

import logging
import ssl
from itertools import count

from weakside.engine.errors import WeaksideError
from weakside.feeds.client import Feed
from weakside.feeds.playback import play
from weakside.feeds.synthetic import synthetic_plays
from weakside.service.state import Service

logger = logging.getLogger("weakside")


async def feed_synthetic_games(service: Service, port: int) -> None:
    settings = service.settings
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    url = f"{'wss' if settings.tls_cert else 'ws'}://{f'[{host}]' if ':' in host else host}:{port}"
    tls = None
    if settings.tls_cert:  # our own certificate, whoever signed it and whichever name it bears
        tls = ssl.create_default_context(cafile=settings.tls_cert)
        tls.check_hostname = False
        tls.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        for seed in count():
            matchup, plays = synthetic_plays(seed)
            async with Feed(url, f"synthetic-{seed}", matchup, token=settings.feed_token, tls=tls) as feed:
                if not feed.ended:
                    await play(feed, plays)
                    await feed.end()
    except WeaksideError as error:
        logger.error("the synthetic feed stopped", extra={"cause": str(error)})
