"""The photo route. A thumbnail's name is a hash, so only those who were shown it can ask for it."""

import re

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storyjury.db.workspace import Workspace

_NAME = re.compile(r"[0-9a-f]{16,64}\.jpg")


def thumbnail_route(workspace: Workspace) -> Route:
    def send_thumbnail(request: Request) -> Response:
        name = request.path_params["name"]
        path = workspace.thumbnails / name
        if not _NAME.fullmatch(name) or path.is_symlink() or not path.is_file():
            return Response(status_code=404)
        keep = {"Cache-Control": "private, max-age=31536000, immutable"}
        return Response(path.read_bytes(), media_type="image/jpeg", headers=keep)

    return Route("/thumbnails/{name:path}", send_thumbnail)
