"""Finding a Zotero library, and the reader's choices among its collections."""

import re
from collections.abc import Sequence
from contextlib import closing
from secrets import token_hex

from papertide.app.zotero.planning import collection_named, listed
from papertide.app.zotero.writing import READ_ONLY
from papertide.core.config import Settings
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.formats import json_text
from papertide.core.records.zotero import ZoteroLink
from papertide.core.text import tidy
from papertide.sources.zotero.client import KEYS_PAGE, Json, ZoteroApi, ZoteroClosedError
from papertide.sources.zotero.items import read_collections

MOST_INTERESTS = 20
_LONGEST_NAME = 255
_GROUP_ID = re.compile(r"(?:.*zotero\.org/groups/)?([0-9]{1,12})(?:/.*)?")


def find_library(settings: Settings, key: str, group: str) -> ZoteroLink:
    """With a key at zotero.org, and without one on this machine. Nothing is stored."""
    if key and not re.fullmatch("[A-Za-z0-9]{1,100}", key):
        raise InputError(f"A key has only letters and digits. Make one at {KEYS_PAGE}.")
    with closing(ZoteroApi(settings, "users/0", key, is_local=not key)) as api:
        name, server_id = "your library", ""
        if key:
            account = api.account()
            if not (user := json_text(account.get("userID"))).isdecimal():
                raise ServiceError("Zotero did not say whose the key is.")
            api.library = f"users/{user}"
            name = f"{owner}’s library" if (owner := json_text(account.get("username"))) else name
        else:
            server_id = _local_server(api)
        if group:
            api.library, name = _group(api.groups(), group)
        collections = read_collections(api.collections())
        return ZoteroLink(
            library=api.library,
            name=name,
            is_local=not key,
            server_id=server_id,
            collections=collections,
        )


def continued(old: ZoteroLink, new: ZoteroLink) -> ZoteroLink | None:
    """The new link with the choices of the old. None if it leads to another library."""
    is_own = all(link.library.startswith("users/") for link in (old, new))
    if old.library != new.library and not (is_own and old.is_local != new.is_local):
        return None
    found = {name: getattr(new, name) for name in new.model_fields_set}
    if (old.is_local, old.server_id) != (new.is_local, new.server_id):
        found |= {"version": None, "is_whole": False, "quiet_until": None}
    return old.replace(**found)


def with_choices(
    link: ZoteroLink, interests: Sequence[str] | None, send_to: str | None
) -> ZoteroLink:
    """None leaves a choice as it is."""
    if interests is not None:
        names = [interests] if isinstance(interests, str) else interests
        keys = tuple(dict.fromkeys(_key_of(link, name) for name in names if name.strip()))
        if len(keys) > MOST_INTERESTS:
            raise InputError(f"At most {MOST_INTERESTS} collections can be interests.")
        link = link.replace(interests=keys)
    if send_to is None:
        return link
    name = tidy(send_to)
    if name and link.is_read_only:
        raise InputError(READ_ONLY)
    if len(name) > _LONGEST_NAME:
        raise InputError(f"A collection's name has at most {_LONGEST_NAME} characters.")
    if found := collection_named(link, name) if name else None:
        return link.replace(target=found.path, target_key=found.key)
    if name == link.target and not link.target_key:
        return link
    return link.replace(target=name, target_key="", target_token=token_hex(8))


def _local_server(api: ZoteroApi) -> str:
    try:
        return api.server_id()
    except ZoteroClosedError as error:
        raise ServiceError(
            f"{error} Start it, or connect to zotero.org with a key from {KEYS_PAGE}."
        ) from None


def _group(groups: Sequence[Json], typed: str) -> tuple[str, str]:
    """By its name, its number or its address. A public group need not be the reader's own."""
    names = {
        json_text(one.get("id")): json_text(data.get("name"))
        for one in groups
        if isinstance(data := one.get("data"), dict)
    }
    wanted = tidy(typed)
    by_name = (id for id, name in names.items() if name.casefold() == wanted.casefold())
    number = _GROUP_ID.fullmatch(next(by_name, wanted))
    if number is None:
        raise NotFoundError(
            f"You are in no group “{wanted[:80]}”. Your groups: {listed(list(names.values()))}."
        )
    return f"groups/{number[1]}", f"the group {names.get(number[1]) or number[1]}"


def _key_of(link: ZoteroLink, name: str) -> str:
    if found := collection_named(link, name):
        return found.key
    paths = listed([one.path for one in link.collections])
    raise NotFoundError(f"Zotero has no collection “{tidy(name)[:80]}”. It has {paths}.")
