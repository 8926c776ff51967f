"""The FastAPI application: the routes, and one shape for every error."""

from http import HTTPStatus
from typing import Any

import fastapi
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from ..client.errors import Refusal
from ..errors import LexiplugError
from .guard import refusal_response
from .routes import drafts, lexonomy, openai, senses
from .service import Service, refusal_of


class Fault(BaseModel):
    """What went wrong: `code` is for programs, and `message` for people."""

    message: str
    type: str
    code: str
    status: int


class ErrorBody(BaseModel):
    """The body of every answer other than 200."""

    error: Fault


def create_app(service: Service) -> fastapi.FastAPI:
    """The routes of a service. `Guard` must stand in front of them."""
    app = fastapi.FastAPI(
        title="lexiplug",
        summary="Drafts dictionary definitions from corpus sentences.",
        version=service.health().version,
        # These pages would load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Or an OpenTelemetry setting in the environment would export queries, token and all.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        # Only describes the token: `Guard` has checked it by now.
        dependencies=[fastapi.Depends(HTTPBearer(auto_error=False))],
        responses={"4XX": {"model": ErrorBody}, "5XX": {"model": ErrorBody}},
    )
    app.state.service = service
    for module in (drafts, senses, openai, lexonomy):
        app.include_router(module.router)
    for kind in (LexiplugError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(http: fastapi.Request, error: Exception) -> fastapi.Response:
    if isinstance(error, LexiplugError):
        refusal = refusal_of(error)
    elif isinstance(error, RequestValidationError):
        refusal = Refusal(422, "invalid_request", _explained(http, error.errors()[0]))
    elif isinstance(error, HTTPException) and error.status_code == HTTPStatus.BAD_REQUEST:
        # FastAPI's answer when it cannot parse the body at all.
        message = "The body must be JSON in UTF-8, and not deeply nested."
        refusal = Refusal(422, "invalid_request", message)
    elif isinstance(error, HTTPException):
        message = f"{error.detail}. /openapi.json describes the routes."
        refusal = Refusal(error.status_code, "no_such_call", message)
    else:
        refusal = Refusal(500, "internal", "The server failed; see its log.")
    return refusal_response(refusal)


def _explained(http: fastapi.Request, fault: dict[str, Any]) -> str:
    """Names the place, and never quotes the value."""
    is_json = "json" in http.headers.get("content-type", "")
    if fault["type"] == "json_invalid" or (fault["loc"] == ("body",) and not is_json):
        return "The body must be JSON, sent with `Content-Type: application/json`."
    return f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg']}."
