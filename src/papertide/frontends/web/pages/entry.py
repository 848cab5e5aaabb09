"""The ways in without a session: a secret, and a link from a message."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from papertide.core.records.digest import Verdict
from papertide.frontends.web.guard import SECRET_COOKIE
from papertide.frontends.web.request_context import Visiting
from papertide.frontends.web.templating import path_to

router = APIRouter()


@router.get("/login")
def login_form(visit: Visiting) -> Response:
    return visit.page("login", refused=False) if visit.site.needs_secret else visit.redirect("/")


@router.post("/login")
def login(secret: Annotated[str, Form()], visit: Visiting) -> Response:
    if visit.library.secrets.owner(secret) is None:
        return visit.page("login", 403, refused=True)
    response = visit.redirect("/")
    visit.remember(response, SECRET_COOKIE, secret.strip())
    return response


@router.post("/logout")
def logout(visit: Visiting) -> Response:
    response = visit.redirect("/login")
    response.delete_cookie(SECRET_COOKIE)
    return response


@router.get("/answer")
def question(visit: Visiting, token: str = "") -> Response:
    """It changes nothing, since mail scanners fetch every link."""
    link = visit.library.delivery.link(token)
    sheet = visit.library.reader(link.reader).desk.sheet(link.date)
    verdict = sheet and sheet.verdicts.get(link.entry.paper.id)
    return visit.page("answer", link=link, token=token, verdict=verdict)


@router.post("/answer")
def answer(
    token: Annotated[str, Form()], verdict: Annotated[Verdict, Form()], visit: Visiting
) -> Response:
    link = visit.library.delivery.link(token)
    visit.library.reader(link.reader).desk.judge(link.entry.paper.id, verdict)
    return visit.redirect(path_to("answer", token=token))
