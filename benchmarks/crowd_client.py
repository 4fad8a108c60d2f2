"""A scripted annotator who speaks to a local server over Streamlit's socket, as a browser does."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

_PATIENCE_SECONDS = 120


class SocketAnnotator:
    def __init__(self, socket: ClientConnection, link: str) -> None:
        self._socket = socket
        self._link = urlsplit(link)
        self._component = ""
        self.screen: dict[str, Any] = {}
        self.received = b""  # The last exchange, as it came.

    async def start(self) -> None:
        await self.exchange({"action": "start", "batch": self.screen.get("batch") or 1})

    async def answer(self, choice: str = "a") -> None:
        choices = {question["aspect"]: choice for question in self.screen["questions"]}
        await self.exchange({"action": "answer", "token": self.screen["token"], "choices": choices})

    async def exchange(self, message: dict[str, Any] | None = None) -> None:
        """Run the page, with a message if given, and wait for the end of the run."""
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name = self._link.query, self._link.path.strip("/")
        state.context_info.url = self._link._replace(query="").geturl()
        if message:
            sent = json.dumps({"message": {**message, "id": secrets.token_hex(6)}})
            state.widget_states.widgets.add(id=self._component, json_value=sent)
        await self._socket.send(request.SerializeToString())
        self.received = b""
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while True:
                frame = await self._socket.recv(decode=False)
                self.received += frame
                reply = ForwardMsg.FromString(frame)
                component = reply.delta.new_element.bidi_component
                if component.id:
                    self._component = component.id
                    self.screen, _ = json.loads(component.json)
                ended = reply.WhichOneof("type") == "script_finished"
                if ended and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return


@asynccontextmanager
async def socket_annotator(link: str) -> AsyncIterator[SocketAnnotator]:
    """Open `link` as a new browser would."""
    address = urlsplit(link)
    if address.hostname != "127.0.0.1":
        raise ValueError("Scripted annotators visit only a server on 127.0.0.1.")
    cookie = {"Cookie": f"storyjury-visitor={secrets.token_hex(16)}"}
    async with connect(
        f"ws://{address.netloc}/_stcore/stream",
        additional_headers=cookie,
        proxy=None,
        open_timeout=_PATIENCE_SECONDS,
        ping_interval=None,
    ) as socket:
        annotator = SocketAnnotator(socket, link)
        await annotator.exchange()
        yield annotator
