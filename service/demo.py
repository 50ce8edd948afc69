"""Synthetic games, one after another, fed to the service through its own socket, with a scorer."""

import logging
import ssl
from functools import partial
from itertools import count

from weakside.engine.errors import WeaksideError
from weakside.feeds.client import Feed
from weakside.feeds.playback import play_with_log
from weakside.feeds.synthetic.game import scored_plays
from weakside.service.routes.play_by_play import take_log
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
    for seed in count():
        game_id, (matchup, plays, log) = f"synthetic-{seed}", scored_plays(seed)
        stored = None
        try:
            stored = await service.log.game(game_id)
            async with Feed(url, game_id, matchup, token=settings.feed_token, tls=tls) as feed:
                if not feed.ended:
                    await play_with_log(feed, plays, log, partial(take_log, service, game_id))
        except WeaksideError as error:
            logger.error("the synthetic feed stopped", extra={"cause": str(error)})
            if not stored:  # else it may be a game that another version left unfinished
                return
