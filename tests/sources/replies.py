"""Small model-written replies in the services' formats."""

import json
from datetime import UTC, datetime

from papertide.core.records.paper import Batch
from papertide.sources.source import Present


def joined(batches):
    batches = list(batches)
    parts = {
        name: tuple(item for batch in batches for item in getattr(batch, name))
        for name in ("new", "revised", "notices", "problems")
    }
    for name in ("cursors", "failures"):
        parts[name] = {key: value for each in batches for key, value in getattr(each, name).items()}
    return Batch(**parts)


def noon(day):
    return Present(datetime(day.year, day.month, day.day, 12, tzinfo=UTC))


def causes(batch):
    return [failure.cause for failure in batch.failures.values()]


def days(papers):
    return {paper.id: str(paper.date) for paper in papers}


def feed_entry(paper_id, kind="new", abstract="Tides turn.", title="On tides"):
    return f"""<entry><id>oai:arXiv.org:{paper_id}v1</id><title>{title}</title>
    <summary>arXiv:{paper_id}v1 Announce Type: {kind}\nAbstract: {abstract}</summary>
    <category term="cs.CL"/><arxiv:announce_type>{kind}</arxiv:announce_type>
    <dc:creator>Ada Quill, Bo Reed</dc:creator></entry>"""


def api_entry(paper_id):
    return f"""<entry><id>http://arxiv.org/abs/{paper_id}v2</id><title>On tides</title>
    <published>2026-03-06T20:00:00Z</published><author><name>Ada Quill</name></author></entry>"""


def feed(day, *entries):
    return f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:arxiv="http://arxiv.org/schemas/atom"><updated>{day}T05:00:09+00:00</updated>
    {"".join(entries)}</feed>"""


def record(paper_id, modified, *submitted, extra=""):
    """`submitted` has one time for each version, such as "6 Mar 2026 15:00", in UTC."""
    versions = "".join(f"<version><date>{each}:00 GMT</date></version>" for each in submitted)
    return f"""<record><header><datestamp>{modified}</datestamp></header><metadata>
    <arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>{paper_id}</id>{versions}{extra}
    <title>On tides</title><authors>Ada Quill</authors><categories>cs.CL</categories>
    </arXivRaw></metadata></record>"""


def oai(answered, *records, token="", error=""):
    body = (
        f"<ListRecords>{''.join(records)}<resumptionToken>{token}</resumptionToken></ListRecords>"
    )
    return f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">
    <responseDate>{answered}T12:00:00Z</responseDate>
    {f"<error code='{error}'>No.</error>" if error else body}</OAI-PMH>"""


def preprint(number, **fields):
    return {
        "doi": f"10.64898/2026.03.01.{number}",
        "title": "Eels <i>in vivo</i>",
        "authors": "Quill, A.; van Reed, B. C.",
        "date": "2026-3-9",
        "version": "1",
        "category": "cell biology",
        "published": "NA",
    } | fields


def details(*rows, total=None):
    summary = {"status": "ok", "total": str(total or len(rows))}
    messages = [summary if rows else {"status": "no posts found"}]
    return json.dumps({"messages": messages, "collection": rows})


def rss(*items, dated="<pubDate>Mon, 09 Mar 2026 23:00:00 -0800</pubDate>"):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f"""<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
    <title>Tidal Letters</title>{dated}{entries}</channel></rss>"""
