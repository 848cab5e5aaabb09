"""Crossref and Europe PMC on a loopback server, each with its filters, cursors and failures."""

import json
import re
from itertools import count

from loopback import Reply


class CrossrefServer:
    def __init__(self, loopback):
        self.journals, self.works, self.requests = [], [], []
        self.page_limit = 1000
        """It may send fewer rows than were asked for."""
        self._numbers = count(1)
        loopback.on("/crossref/*", self._answer)

    def add_journal(self, title, issn, publisher="Harbour Press", recent=100):
        counts = {"current-dois": recent}
        journal = {"title": title, "ISSN": [issn], "publisher": publisher, "counts": counts}
        self.journals.append(journal)
        return journal

    def add_work(self, journal, title, created, *, abstract="", authors=("Ada Byron",), **fields):
        """`preprint` is a DOI or an arXiv id."""
        day = {"date-parts": [list(map(int, str(created).split("-")))]}
        names = (name.rpartition(" ") for name in authors)
        work = {
            "DOI": f"10.5555/J.{next(self._numbers)}",
            "type": "journal-article",
            "title": [title],
            "container-title": [journal["title"]],
            "ISSN": journal["ISSN"],
            "author": [{"given": given, "family": family} for given, _, family in names],
            "created": day | {"date-time": f"{created}T12:00:00Z"},
            "issued": day,
        }
        if abstract:
            work["abstract"] = f"<jats:title>Abstract</jats:title><jats:p>{abstract}</jats:p>"
        if preprint := fields.pop("preprint", ""):
            work["relation"] = {"has-preprint": [{"id-type": "doi", "id": preprint}]}
        self.works.append(work | fields)
        return self.works[-1]

    def _answer(self, request):
        self.requests.append(request)
        query, (kind, _, name) = request.query, request.path[len("/crossref/") :].partition("/")
        if kind == "works":
            return _only([work for work in self.works if work["DOI"].lower() == name])
        if not name:
            asked = set(_words(query["query"]))
            found = [one for one in self.journals if asked <= set(_words(one["title"]))]
            return _message({"total-results": len(found), "items": found})
        issn, _, rest = name.partition("/")
        journals = [journal for journal in self.journals if issn in journal["ISSN"]]
        return self._works(issn, query) if journals and rest else _only(journals)

    def _works(self, issn, query):
        filters = dict(part.split(":") for part in query["filter"].split(","))
        known = {"from-created-date", "until-created-date", "type"}
        if filters.keys() - known or int(query["rows"]) > 1000:
            return Reply('{"status": "failed", "message-type": "validation-failure"}', 400)
        first, last = filters["from-created-date"], filters["until-created-date"]
        found = [
            {field: work[field] for field in query["select"].split(",") if field in work}
            for work in self.works
            if issn in work["ISSN"] and work["type"] == filters["type"]
            if first <= work["created"]["date-time"][:10] <= last
        ]
        start = 0 if query["cursor"] == "*" else int(query["cursor"].removeprefix("a+b/="))
        end = start + min(int(query["rows"]), self.page_limit)
        page = {"total-results": len(found), "items": found[start:end]}
        return _message(page | {"next-cursor": f"a+b/={end}"})


def _only(found):
    return _message(found[0]) if found else Reply("Resource not found.", 404)


def _message(message):
    return json.dumps({"status": "ok", "message": message})


def _words(text):
    return re.findall(r"\w+", text.lower())


class EuropePmcServer:
    _TOKEN = re.compile(r'[()]|\w+:(?:"[^"]*"|\[[^\]]*\]|[^\s()]+)|[^\s()]+')
    _CORE_ONLY = ("abstractText", "authorList", "journalInfo", "commentCorrectionList")

    def __init__(self, loopback):
        self.records, self.texts, self.requests = [], {}, []
        self.page_limit = 1000
        self.bare_replies = 0
        """So many of the next searches fail as the real ones do: with 200 and no count."""
        self._numbers = count(101)
        loopback.on("/europepmc/*", self._answer)

    def add(self, title, indexed, *, abstract="", authors=("Ada Byron",), jats="", **fields):
        """With source="PPR" it is a preprint. `preprint` is the record of its preprint."""
        number, is_preprint = next(self._numbers), fields.get("source") == "PPR"
        names = (name.rpartition(" ") for name in authors)
        people = [{"firstName": given, "lastName": family} for given, _, family in names]
        record = {
            "id": f"PPR{number}" if is_preprint else str(number),
            "source": "MED",
            "doi": f"10.5555/e.{number}",
            "title": f"{title}.",
            "abstractText": abstract,
            "authorList": {"author": people},
            "firstIndexDate": str(indexed),
            "firstPublicationDate": str(indexed),
            "isOpenAccess": "Y" if jats else "N",
        }
        if not is_preprint:
            record["journalInfo"] = {"journal": {"title": "Harbour medicine"}}
        if jats:
            record["pmcid"] = f"PMC{number}"
            self.texts[record["pmcid"]] = jats
        if preprint := fields.pop("preprint", None):
            link = {"id": preprint["id"], "source": "PPR", "type": "Preprint in"}
            record["commentCorrectionList"] = {"commentCorrection": [link]}
        self.records.append(record | fields)
        return self.records[-1]

    def _answer(self, request):
        self.requests.append(request)
        query, name = request.query, request.path.split("/")[2]
        if name != "search":
            return self.texts.get(name) or Reply(status=404)
        if self.bare_replies or int(query["pageSize"]) > 1000:
            self.bare_replies = max(self.bare_replies - 1, 0)
            return '{"version": "6.9"}'
        tokens = self._TOKEN.findall(query["query"])
        found = [record for record in self.records if _holds(record, tokens[::-1])]
        start = 0 if query["cursorMark"] == "*" else int(query["cursorMark"])
        end = min(start + min(int(query["pageSize"]), self.page_limit), len(found))
        hidden = () if query["resultType"] == "core" else self._CORE_ONLY
        rows = [{key: row[key] for key in row.keys() - hidden} for row in found[start:end]]
        page = {"hitCount": len(found), "nextCursorMark": str(end), "resultList": {"result": rows}}
        return json.dumps({"version": "6.9"} | page)


def _holds(record, tokens):
    """Takes tokens from the end of the list, up to the bracket that closes the clause."""
    alternatives, negated = [True], False
    while tokens and (token := tokens.pop()) != ")":
        if token == "OR":
            alternatives.append(True)
        elif token == "NOT":
            negated = True
        elif token != "AND":
            is_met = _holds(record, tokens) if token == "(" else _has(record, token)
            alternatives[-1] &= is_met != negated
            negated = False
    return any(alternatives)


def _has(record, term):
    field, _, value = term.partition(":")
    if field == "FIRST_IDATE":
        first, last = value.strip("[]").split(" TO ")
        return first <= record["firstIndexDate"] <= last
    if field == "TITLE_ABS":
        text = " ".join(_words(f"{record['title']} {record['abstractText']}"))
        return f" {' '.join(_words(value))} " in f" {text} "
    key = {"SRC": "source", "EXT_ID": "id", "DOI": "doi", "PMCID": "pmcid"}.get(field)
    return record.get(key) == value.strip('"')
