"""The baseline: a bare FastAPI relay that parses each frame and passes every fifth on to its viewers."""

import json
import sys
from collections import defaultdict
from contextlib import suppress
from itertools import count

import uvicorn
from fastapi import FastAPI, WebSocket, WebSocketDisconnect

app = FastAPI()
viewers = defaultdict(list)


@app.get("/healthz")
async def alive():
    return {}


@app.websocket("/v1/games/{game}/frames")
async def frames(socket: WebSocket, game: str):
    await socket.accept()
    await socket.receive_text()
    await socket.send_json({"type": "ready"})
    with suppress(WebSocketDisconnect):
        for number in count():
            frame = json.loads(await socket.receive_text())
            if number % 5 == 0:
                tick = json.dumps(frame | {"type": "tick"}, separators=(",", ":"))
                for viewer in viewers[game]:
                    await viewer.send_text(tick)


@app.websocket("/v1/games/{game}/events")
async def events(socket: WebSocket, game: str):
    await socket.accept()
    viewers[game].append(socket)
    await socket.send_json({"type": "status"})
    await socket.receive()
    viewers[game].remove(socket)


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error", ws_per_message_deflate=False)
