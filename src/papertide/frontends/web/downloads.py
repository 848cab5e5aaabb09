"""Replies that a browser saves."""

import re

from fastapi import Response


def download(text: str, name: str, media_type: str) -> Response:
    safe = re.sub(r"[^A-Za-z0-9.-]+", "-", name)
    headers = {"Content-Disposition": f'attachment; filename="{safe}"'}
    return Response(text, headers=headers, media_type=media_type)
