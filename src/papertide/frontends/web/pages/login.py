"""The ways in without a session: a secret, and a link from a message."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from papertide.core.records.digest import Verdict
from papertide.frontends.web.guard import SECRET_COOKIE, own_page
from papertide.frontends.web.request_context import CurrentContext
from papertide.frontends.web.templating import path_to

router = APIRouter()


@router.get("/login")
def login_form(context: CurrentContext, next: str = "/", unsaved: bool = False) -> Response:
    if not context.site.needs_secret:
        return context.redirect(own_page(next))
    return context.page("login", refused=False, next=own_page(next), unsaved=unsaved)


@router.post("/login")
def login(
    secret: Annotated[str, Form()],
    context: CurrentContext,
    next: Annotated[str, Form()] = "/",
    unsaved: Annotated[bool, Form()] = False,
) -> Response:
    if context.library.secrets.owner(secret) is None:
        return context.page("login", 403, refused=True, next=own_page(next), unsaved=unsaved)
    lost = ["You were signed out, so your last change was not saved. Make it again"]
    response = context.redirect(own_page(next), lost if unsaved else (), is_error=True)
    context.remember(response, SECRET_COOKIE, secret.strip())
    return response


@router.post("/logout")
def logout(context: CurrentContext) -> Response:
    response = context.redirect("/login")
    response.delete_cookie(SECRET_COOKIE)
    return response


@router.get("/answer")
def question(context: CurrentContext, token: str = "") -> Response:
    """It changes nothing, since mail scanners fetch every link."""
    link = context.library.delivery.link(token)
    view = context.library.reader(link.reader).digest_view(link.date)
    verdict = view and view.verdicts.get(link.entry.paper.id)
    return context.page("answer", link=link, token=token, verdict=verdict)


@router.post("/answer")
def answer(
    token: Annotated[str, Form()], verdict: Annotated[Verdict, Form()], context: CurrentContext
) -> Response:
    link = context.library.delivery.link(token)
    context.library.reader(link.reader).judge(link.entry.paper.id, verdict)
    return context.redirect(path_to("answer", token=token))
