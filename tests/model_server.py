"""A scripted OpenAI-compatible endpoint on 127.0.0.1.

with ModelServer() as server:
    server.says({"summary": "..."}, "not JSON")   # In turn; the last one repeats.
    server.use(monkeypatch)                       # Or pass server.llm() in Settings(llm=...).
    ...
    assert "the abstract" in server.asked[0].material
"""

import json
from dataclasses import dataclass

from loopback import Loopback, Reply

from papertide.core.config import LanguageModelSettings, variable

CHAT = "/v1/chat/completions"
PROMPT_TOKENS, COMPLETION_TOKENS = 100, 20


@dataclass(frozen=True)
class Asked:
    body: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def material(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else content[0]["text"]

    @property
    def fields(self):
        """The names in the schema, which tell one kind of question from another."""
        return set(json.loads(self.instructions.rpartition("schema: ")[2])["properties"])


def completion(content, finish="stop", **message):
    """`finish="length"` makes a reply that is cut off."""
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text} | message, "finish_reason": finish}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    return Reply(json.dumps({"choices": [choice], "usage": usage}))


def refusal(message, status=400, **details):
    return Reply(json.dumps({"error": {"message": message} | details}), status)


class ModelServer(Loopback):
    def says(self, *answers):
        """Each is a dict (sent as JSON), a text, a `Reply`, or a function from `Asked` to one."""

        def scripted(answer):
            def reply(request):
                said = answer(Asked(json.loads(request.body))) if callable(answer) else answer
                return said if isinstance(said, Reply) else completion(said)

            return reply

        self.on(CHAT, *map(scripted, answers))

    @property
    def asked(self):
        return [Asked(json.loads(each.body)) for each in self.requests if each.path == CHAT]

    def llm(self, **settings):
        return LanguageModelSettings(**self._llm() | settings)

    def use(self, monkeypatch, **settings):
        """Point the `llm` settings here, through the environment."""
        for key, value in (self._llm() | settings).items():
            monkeypatch.setenv(variable(f"llm.{key}"), str(value))

    def _llm(self):
        return {"model": "scripted", "url": f"{self.url}/v1"}
