"""Requests to one of OpenReview's two APIs, logged in if there is an account."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from http import HTTPStatus
from typing import TypeVar

from pydantic import Field

from papertide.core.config import variable
from papertide.core.http.client import Http, StatusError, UnavailableError
from papertide.core.http.service import Service
from papertide.sources.file_type import PAPER_LIMIT
from papertide.sources.json_models import Shape

T = TypeVar("T")

_TOKEN_SECONDS = 24 * 3600
_LOGIN_SETTINGS = " and ".join(
    variable(f"sources.openreview_{name}") for name in ("user", "password")
)
_ALTERNATIVE = "Forums that were saved earlier can still be imported."


class _Login(Shape):
    token: str = Field(default="", repr=False)
    wants_second_factor: bool = Field(default=False, alias="mfaPending")


class Session:
    """The token is kept in memory only. Once a login has failed, no other is tried."""

    def __init__(self, http: Http, url: str) -> None:
        settings = http.settings.sources
        self._http = http
        self._user = settings.openreview_user
        self._password = settings.openreview_password
        self._anonymous = self._service = Service(
            "OpenReview",
            url,
            "application/json, application/pdf",
            operator="OpenReview",
            pause=settings.openreview_pause,
            reply_limit=PAPER_LIMIT,
            per_item=True,
        )
        self._refusal = ""

    def read(
        self,
        parse: Callable[[bytes], T],
        path: str,
        query: Mapping[str, str] | None = None,
        post: Mapping[str, object] | None = None,
    ) -> T:
        if self._refusal:
            raise UnavailableError(self._refusal)
        has_account = bool(self._user or self._password)
        for is_retry in (False, True) if has_account else (False,):
            if has_account and (is_retry or not self._service.credentials):
                self._log_in()
            try:
                return self._http.read(self._service, parse, path, query, post)
            except StatusError as error:
                if not _wants_login(error):
                    raise
        if has_account:
            raise self._give_up(f"demands a browser check, even after a new login. {_ALTERNATIVE}")
        raise self._give_up(f"requires a login. Set {_LOGIN_SETTINGS}.")

    def _log_in(self) -> None:
        if not (self._user and self._password):
            raise self._give_up(f"needs both {_LOGIN_SETTINGS}.")
        account = {
            "id": self._user.get_secret_value(),
            "password": self._password.get_secret_value(),
            "expiresIn": _TOKEN_SECONDS,
        }
        try:
            login = self._http.read(self._anonymous, _Login.parse, "login", post=account)
        except StatusError as error:
            cause = f"refused the login (HTTP {error.status}). Check {_LOGIN_SETTINGS}."
            if b"challenge" in error.explanation:
                cause = f"demands a browser check before the login. {_ALTERNATIVE}"
            raise self._give_up(cause) from None
        if login.wants_second_factor:
            raise self._give_up(
                f"asks for a second factor, which Papertide cannot give. {_ALTERNATIVE}"
            )
        if not login.token:
            raise self._give_up("answered the login without a token.")
        credentials = {"Authorization": f"Bearer {login.token}"}
        self._service = replace(self._anonymous, credentials=credentials)

    def _give_up(self, cause: str) -> UnavailableError:
        self._refusal = f"OpenReview {cause}"
        return UnavailableError(self._refusal)


def _wants_login(error: StatusError) -> bool:
    signs = (b"challenge", b"tokenexpired")
    return error.status == HTTPStatus.UNAUTHORIZED or any(s in error.explanation for s in signs)
