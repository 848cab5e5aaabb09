"""A real SMTP server, and chat services that enforce their documented limits, all on loopback."""

import base64
import hmac
import json
import socket
from email import message_from_bytes, policy
from urllib.parse import urlsplit

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from loopback import Loopback, Reply

PASSWORD = "s3cret-sesame"


class MailServer:
    def __init__(self, **options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address = (
            f"mailto://ada:{PASSWORD}@example.org:{self.port}?smtp=127.0.0.1&to=ada@example.org"
        )
        self.envelopes, self.refusal = [], ""
        self.logins, self.wrong_login = [], "535 5.7.8 Authentication credentials invalid"
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="localhost",
            auth_require_tls=False,
            ready_timeout=30,
            authenticator=self._authenticate,
            **options,
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def _authenticate(self, *given):
        self.logins.append(given[-1].login.decode())
        is_right = given[-1].password == PASSWORD.encode()
        return AuthResult(
            success=is_right, handled=False, message=None if is_right else self.wrong_login
        )

    async def handle_DATA(self, _server, _session, envelope):
        if not self.refusal:
            self.envelopes.append(envelope)
        return self.refusal or "250 OK"

    @property
    def messages(self):
        return [message_from_bytes(each.content, policy=policy.default) for each in self.envelopes]

    @property
    def subjects(self):
        return [each["Subject"] for each in self.messages]

    def bodies(self, form="plain"):
        return [each.get_body(form).get_content().replace("\r\n", "\n") for each in self.messages]


class FakeTime:
    def __init__(self):
        self.now = 1000.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class Chat(Loopback):
    """`texts` has what each service took, and `breaches` each request that broke a limit.

    A reply in `script` answers the next request instead; None there lets one through.
    """

    def __init__(self, clock):
        super().__init__()
        self.clock, self.breaches, self.script = clock, [], []
        self.texts = {"slack": [], "telegram": [], "feishu": [], "apprise": []}
        self.texts |= {"wecom": [], "dingtalk": [], "ntfy": []}
        self._times = {kind: [] for kind in self.texts}
        self.addresses = {
            "slack": f"slack+{self.url}/services/T1/B1/{PASSWORD}",
            "telegram": f"telegram+{self.url}/42:{PASSWORD}/-100",
            "feishu": f"feishu+{self.url}/hook/token?secret={PASSWORD}",
            "apprise": f"{self.url.replace('http', 'json')}/{PASSWORD}",
            "wecom": f"wecom+{self.url}/webhook/send?key={PASSWORD}",
            "dingtalk": f"dingtalk+{self.url}/robot/send?access_token=token&secret={PASSWORD}",
            "ntfy": f"{self.url.replace('http', 'ntfy')}/papers?mode=private",
        }
        self._route("/webhook/send", "wecom", self._wecom, '{"errcode": 0, "errmsg": "ok"}')
        self._route("/robot/send", "dingtalk", self._dingtalk, '{"errcode": 0, "errmsg": "ok"}')
        self._route("/", "ntfy", self._ntfy, "{}")
        self._route(f"/services/T1/B1/{PASSWORD}", "slack", self._slack, "ok")
        self._route(f"/bot42:{PASSWORD}/sendMessage", "telegram", self._telegram, '{"ok": true}')
        self._route("/hook/token", "feishu", self._feishu, '{"code": 0}')
        self._route(f"/{PASSWORD}", "apprise", lambda body, _: (body["message"], {}), "")

    def _route(self, path, kind, read, success):
        def answer(request):
            if self.script and (scripted := self.script.pop(0)):
                return scripted
            text, rules = read(json.loads(request.body), request)
            if broken := [rule for rule, is_kept in rules.items() if not is_kept]:
                self.breaches += broken
                return Reply(status=400)
            self.texts[kind].append(text)
            self._times[kind].append(self.clock.monotonic())
            return success

        self.on(path, answer)

    def _has_room(self, kind, most, seconds):
        return sum(self.clock.monotonic() - each < seconds for each in self._times[kind]) < most

    def _slack(self, body, _request):
        sections = [
            "".join(each["text"] for each in section["elements"])
            for block in body["blocks"]
            for section in block["elements"]
        ]
        return "\n\n".join(sections), {
            "50 blocks": len(body["blocks"]) <= 50,
            "3,000 characters a section": all(0 < len(each) <= 3_000 for each in sections),
            "13,200 characters across blocks": len(json.dumps(body["blocks"], ensure_ascii=False))
            < 13_200,
            "one a second": self._has_room("slack", 1, 1),
        }

    def _telegram(self, body, _request):
        units = len(body["text"].encode("utf-16-le")) // 2
        return body["text"], {
            "4,096 units": 0 < units <= 4_096,
            "100 entities": len(body["entities"]) <= 100,
            "entities in the text": all(
                0 < each["length"] <= units - each["offset"] for each in body["entities"]
            ),
            "links to hosts with a dot": all(
                "." in urlsplit(each["url"]).hostname for each in body["entities"] if "url" in each
            ),
            "one a second": self._has_room("telegram", 1, 1),
            "20 a minute in a group": self._has_room("telegram", 20, 60),
        }

    def _feishu(self, body, request):
        [post] = body["content"]["post"].values()
        key = f"{body['timestamp']}\n{PASSWORD}".encode()
        rows = ("".join(each["text"] for each in row) for row in post["content"])
        return "\n".join([post["title"], *rows]), {
            "20 KB": len(request.body) <= 20_000,
            "signature": base64.b64decode(body["sign"]) == hmac.digest(key, b"", "sha256"),
            "the secret stays here": not request.query,
            "five a second": self._has_room("feishu", 5, 1),
            "100 a minute": self._has_room("feishu", 100, 60),
        }

    def _wecom(self, body, _request):
        text = body["text"]["content"]
        return text, {
            "2,048 bytes": 0 < len(text.encode()) <= 2_048,
            "20 a minute": self._has_room("wecom", 20, 60),
        }

    def _dingtalk(self, body, request):
        signed = f"{request.query['timestamp']}\n{PASSWORD}".encode()
        signature = hmac.digest(PASSWORD.encode(), signed, "sha256")
        return body["text"]["content"], {
            "20,000 bytes": len(request.body) <= 20_000,
            "signature": base64.b64decode(request.query["sign"]) == signature,
            "the secret stays here": "secret" not in request.query,
            "20 a minute": self._has_room("dingtalk", 20, 60),
        }

    def _ntfy(self, body, _request):
        return body["message"], {"4,096 bytes": len(body["message"].encode()) < 4_096}
