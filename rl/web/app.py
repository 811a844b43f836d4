"""HTTP: the page's files, its questions, and the checks that every request passes first."""

from functools import partial
from importlib import resources
from pathlib import PurePath

from anyio import CapacityLimiter, to_thread
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from envs.errors import UserError
from rl.web.hosts import host_allowed
from rl.web.served import Served, Topic

MAX_BODY_BYTES = 64 * 2**10

IDENTITY_HEADER = "Nought-Identity"
"""A request may name the server that it is meant for, and any other refuses it."""

_STATIC = resources.files("rl.web") / "static"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_NAMES = [file.name for file in _STATIC.iterdir() if PurePath(file.name).suffix in _MEDIA_TYPES]
_FILES = {"/": "index.html"} | {f"/{name}": name for name in _NAMES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(answers: Served, host: str) -> Starlette:
    """`host` is the address that the server listens on."""

    def about(_request: Request) -> Response:
        return JSONResponse(answers.about(), headers=_HEADERS)

    routes = [
        *(_file_route(path, name) for path, name in _FILES.items()),
        Route("/api/about", about),
        *(_question_route(f"/api/{name}", topic, answers.identity) for name, topic in answers.topics().items()),
    ]
    handlers = {HTTPException: _refusal, UserError: _refusal, Exception: _refusal}
    return Starlette(routes=routes, middleware=[Middleware(_check_host, host=host)], exception_handlers=handlers)


def _check_host(app: ASGIApp, host: str) -> ASGIApp:
    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        if host_allowed(Headers(scope=scope).get("host", ""), host):
            await app(scope, receive, send)
        else:
            reason = "the Host header does not name this server; open the address that it printed"
            await JSONResponse({"error": reason}, 400, _HEADERS)(scope, receive, send)

    return checked


def _file_route(path: str, name: str) -> Route:
    media_type = _MEDIA_TYPES[PurePath(name).suffix]
    content = (_STATIC / name).read_bytes()

    async def serve(_request: Request) -> Response:
        return Response(content, headers=_HEADERS, media_type=media_type)

    return Route(path, serve)


def _question_route(path: str, topic: Topic, identity: str) -> Route:
    limiter = CapacityLimiter(topic.threads)

    async def respond(request: Request) -> Response:
        body = await _read_body(request)
        if request.headers.get(IDENTITY_HEADER, identity) != identity:
            raise HTTPException(409, "this server plays another game or run than the one that the page opened")
        try:
            question = topic.form.model_validate_json(body)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))[:80] or "the body"
            raise HTTPException(400, f"{place}: {fault['msg']}") from None
        content = await to_thread.run_sync(partial(topic.answer, **dict(question)), limiter=limiter)
        return JSONResponse(content, headers=_HEADERS)

    return Route(path, respond, methods=["POST"])


async def _read_body(request: Request) -> bytes:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise HTTPException(413, f"the body is larger than the limit of {MAX_BODY_BYTES // 2**10} KiB")
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    # A browser will not send this type for another site without the server's leave, which is never given.
    media_type, _, _ = request.headers.get("content-type", "").partition(";")
    if media_type.strip().lower() != "application/json":
        raise HTTPException(415, "the body must be JSON, with Content-Type: application/json")
    return body


async def _refusal(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, _HEADERS | dict(error.headers or {}))
    if isinstance(error, UserError):
        return JSONResponse({"error": str(error)}, 400, _HEADERS)
    return JSONResponse({"error": "the server failed; its terminal says why"}, 500, _HEADERS)
