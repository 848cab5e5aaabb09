"""Small model-written notes in the formats of OpenReview's two APIs."""

import datetime as dt

VENUE = "ICLR.cc/2025/Conference"
OLD_VENUE = "ICLR.cc/2019/Conference"


def day(number):
    return dt.datetime(2024, 10, number, tzinfo=dt.UTC)


def stamp(number):
    return int(day(number).timestamp() * 1000)


def wrapped(content):
    return {name: {"value": value} for name, value in content.items()}


def reply(note_id, form, writer, on, to="F1", **content):
    return {
        "id": note_id,
        "forum": "F1",
        "replyto": to,
        "invitations": [f"{VENUE}/Submission1/-/{form}", f"{VENUE}/-/Edit"],
        "signatures": [f"{VENUE}/Submission1/{writer}"],
        "tcdate": stamp(on),
        "tmdate": stamp(on),
        "content": wrapped(content),
    }


def submission(forum_id="F1", *replies, **content):
    return {
        "id": forum_id,
        "forum": forum_id,
        "invitations": [f"{VENUE}/-/Submission"],
        "tcdate": stamp(1),
        "tmdate": stamp(20),
        "content": wrapped({"title": "On tides", "pdf": "/pdf/aa.pdf"} | content),
        "details": {"replies": replies},
    }


def edit(edit_id, on, **content):
    return {
        "id": edit_id,
        "invitation": f"{VENUE}/Submission1/-/Rebuttal_Revision",
        "tcdate": stamp(on),
        "note": {"id": "F1", "content": wrapped(content)},
    }


def old_note(note_id, invitation, on=1, **fields):
    basics = {"id": note_id, "invitation": f"{OLD_VENUE}/-/{invitation}", "tcdate": stamp(on)}
    return basics | {"content": {"title": "On eddies", "pdf": "/pdf/bb.pdf"}} | fields
