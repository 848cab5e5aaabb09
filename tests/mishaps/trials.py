"""Each trial raises `AssertionError` unless a mishap costs nothing but the run that it struck."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from itertools import count, zip_longest
from pathlib import Path
from unittest.mock import patch

from loopback import Reply
from mishaps import process

from papertide.core.config import EmbedderSettings

MODEL_FILES = ("tokenizer.json", EmbedderSettings().file)
CACHES = {
    "downloads": "downloads/*",
    "vectors": "cache/vectors.db",
    "model replies": "cache/replies.db",
    "search index": "cache/search.db",
}


@dataclass(frozen=True)
class Undisturbed:
    before: dict
    after: dict
    steps: int
    downloads: int
    messages: int


@cache
def undisturbed(stage, job):
    with stage.home(job) as home:
        before = home.rows()
        stage.server.requests.clear()
        steps = home.run(*stage.jobs[job]).steps
        downloads = sum(request.method == "GET" for request in stage.server.requests)
        return Undisturbed(before, home.rows(), steps, downloads, _messages(stage))


def strike(stage, job, mishap, share):
    """With the mishap at that share of the job's steps. Returns how the job ended."""
    usual = undisturbed(stage, job)
    with stage.home(job) as home:
        stage.server.requests.clear()
        ended = home.start(stage.jobs[job], mishap, 1 + int(share * usual.steps)).wait()
        _recover(stage, job, home, ended)
    return ended


def cut_download(stage, job, chance, *, announced):
    """One reply loses its end. Unless its length was `announced`, HTTP cannot notice."""
    numbers, victim = count(), chance.randrange(undisturbed(stage, job).downloads)
    answer = stage.server.answer

    def answer_cut(request):
        reply = answer(request)
        if request.method != "GET" or next(numbers) != victim:
            return reply
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Length": str(len(body))} if announced else {}
        return replace(reply, body=body[: chance.randrange(len(body))], headers=headers)

    with stage.home(job) as home:
        stage.server.requests.clear()
        with patch.object(stage.server, "answer", answer_cut):
            ended = home.start(stage.jobs[job]).wait()
        _check_is_explained(ended)
        home.run(*stage.jobs[job])
        rows, usual = home.rows(), undisturbed(stage, job).after
        # A digest that went out without a source's papers stands; they are in the next one.
        kept = ("events", "listings") if job == "daily" else usual
        _check_same({name: rows[name] for name in kept}, usual)
    return ended


def cut_short(data, chance):
    return data[: chance.randrange(len(data))]


def overwritten(data, chance):
    """A disk's block."""
    start = chance.randrange(0, len(data), 512)
    return (data[:start] + chance.randbytes(512) + data[start + 512 :])[: len(data)]


def flipped(data, chance):
    """One bit in each 500 bytes."""
    changed = bytearray(data)
    for place in chance.sample(range(len(data)), 1 + len(data) // 500):
        changed[place] ^= 1 << chance.randrange(8)
    return bytes(changed)


DAMAGES = (cut_short, overwritten, flipped)


def damage_cache(stage, name, damage, chance):
    """With a damaged cache beside it, a store must come to hold and to say what it usually does."""
    job = "search" if name == "search index" else "daily"
    caches, said = _filled_caches(stage, job)
    with stage.home(job) as home:
        for path, data in caches.items():
            (home.path / path).parent.mkdir(exist_ok=True)
            (home.path / path).write_bytes(
                damage(data, chance) if path.match(CACHES[name]) else data
            )
        ended = home.run(*stage.jobs[job])
        _check_same(home.rows(), undisturbed(stage, job).after)
        assert ended.out == said, f"{job} gave another result"
    return ended


def damage_model(stage, name, damage, chance):
    """In a cache of the trial's own, filled from a hub on loopback with the real model's files."""
    from huggingface_hub import hf_hub_download  # Here, or the commands would inherit it.

    model = EmbedderSettings().model
    files = {each: Path(hf_hub_download(model, each)).read_bytes() for each in MODEL_FILES}
    for each, data in files.items():
        headers = {"X-Repo-Commit": "0" * 40, "ETag": f'"{sha256(data).hexdigest()}"'}
        stage.server.on(f"/{model}/resolve/*/{each}", Reply(data, headers=headers))
    with stage.home() as home:
        hub = {"HF_HUB_CACHE": str(home.path / "hub"), "HF_ENDPOINT": stage.server.url}
        home = replace(home, services=home.services | hub | {"PAPERTIDE_EMBEDDER_URL": ""})
        first = home.run("search", "tides")
        assert "words alone" not in first.err, first.err
        [path] = home.path.glob(f"hub/*/snapshots/*/{name}")
        path.write_bytes(damage(files[name], chance))
        ended = home.run("search", "storm surges")
        assert "words alone" not in ended.err, ended.err
        assert path.read_bytes() == files[name], "the damaged file is still in use"
    return ended


def write_at_once(stage, replies, chance):
    """Replies three at a time, some of them killed, beside every other job that writes."""
    others = ("daily", "import", "graph ingest")
    steps = undisturbed(stage, "feedback").steps
    doomed = {n: 1 + chance.randrange(steps) for n in range(replies) if n % 4 == 0}

    def reply(number):
        arguments = ("feedback", f"always show keyword word{number}x")
        return home.start(arguments, process.kill, doomed.get(number, 0)).wait()

    with stage.home() as home, ThreadPoolExecutor(3) as pool:
        running = [home.start(stage.jobs[job]) for job in others]
        answered = list(pool.map(reply, range(replies)))
        for ended in [*(each.wait() for each in running), *answered]:
            assert ended.status <= 0, ended.err
        profile = home.run("profile", "--json").out
        acknowledged = [number for number, ended in enumerate(answered) if ended.status == 0]
        assert all(f"word{number}x" in profile for number in acknowledged), "feedback was lost"
        rows = home.rows()
        for job, table in (("import", "listings"), ("graph ingest", "paragraphs")):
            assert set(undisturbed(stage, job).after[table]) <= set(rows[table])
    return len(acknowledged)


def migrate_at_once(stage, processes):
    with stage.home("migration") as home:
        for running in [home.start(stage.jobs["migration"]) for _ in range(processes)]:
            assert (ended := running.wait()).status == 0, ended.err
        _check_same(home.rows(), undisturbed(stage, "migration").after)


def _recover(stage, job, home, ended):
    usual, rows = undisturbed(stage, job), home.rows()
    _check_is_explained(ended)
    assert set(usual.before["events"]) <= set(rows["events"]), "feedback was lost"
    if job == "migration":
        assert rows in (usual.before, usual.after), "the store is half migrated"
    is_recorded = job == "feedback" and rows["events"] == usual.after["events"]
    if job == "feedback" and ended.status in (0, 1):
        assert is_recorded == (ended.status == 0), f"the reader was told otherwise: {ended.err}"
    home.run(*(("profile",) if is_recorded else stage.jobs[job]))
    _check_same(home.rows(), usual.after)
    # A message that went out just before its record was written is sent again.
    assert usual.messages <= _messages(stage) <= usual.messages + 1


@cache
def _filled_caches(stage, job):
    with stage.home(job) as home:
        said = home.run(*stage.jobs[job]).out
        paths = [path for pattern in CACHES.values() for path in home.path.glob(pattern)]
        return {path.relative_to(home.path): path.read_bytes() for path in paths}, said


def _messages(stage):
    return stage.server.paths.count("/hook")


def _check_is_explained(ended):
    assert "Traceback" not in ended.err and "Unexpected" not in ended.err, ended.err
    assert ended.status not in (1, 3) or ended.err, "it failed without a word"


def _check_same(rows, usual):
    for name in rows:
        for row, other in zip_longest(rows[name], usual[name], fillvalue=""):
            assert row == other, f"{name} has {row} for {other}"
