"""Each kind of channel, given messages at and beyond the size of real ones."""

import datetime as dt
import json
import re
import socket
from contextlib import closing

import pytest
from certificates import self_signed
from loopback import Reply
from receivers import PASSWORD, MailServer

from papertide.app.delivery import messages
from papertide.app.delivery.channels import channel_for
from papertide.app.home import Home
from papertide.core.config import Settings, SourceSettings
from papertide.core.errors import InputError, ServiceError
from papertide.core.progress import SILENT
from papertide.core.records.digest import Digest, Entry
from papertide.core.records.paper import Paper

NOW = dt.datetime(2026, 3, 2, 7, 17, tzinfo=dt.UTC)
CHATS = ["slack", "telegram", "feishu", "wecom", "dingtalk", "ntfy", "apprise"]
MARKUP = "<b>Tom</b> & <!channel> @everyone [x](y) *a_b*"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    settings = Settings(sources=SourceSettings(attempts=2, timeout=5))
    with closing(Home(tmp_path_factory.mktemp("home"), settings, SILENT, lambda: NOW)) as home:
        yield home


@pytest.fixture
def send(opened):
    return lambda address, message, start=0: list(
        channel_for(address, opened, 1).send(message, start)
    )


def message(count=3, words="Tides"):
    entries = tuple(
        Entry(
            rank=rank,
            paper=Paper(f"2603.{rank:05}", f"Title {words}", "", (words,) * 5, source="arxiv"),
            tier="high_relevant",
            score=1,
            parts={},
            why=words,
            finding=f"{words} turn.",
        )
        for rank in range(1, count + 1)
    )
    day = NOW.date()
    made = messages.of_digest(Digest(date=day, first_date=day, considered=900, entries=entries))
    link = "http://127.0.0.1:8642/answer?token=" + "x" * 80
    return made.replace(blocks=tuple(block.replace(answer=link) for block in made.blocks))


def numbers(texts):
    return [int(each) for each in re.findall(r"^(\d+)\. Title", "\n".join(texts), re.MULTILINE)]


@pytest.mark.parametrize("kind", CHATS)
@pytest.mark.parametrize(
    ("count", "words"), [(100, "a"), (25, "潮🌊 " * 400)], ids=["many", "long"]
)
def test_chat_keeps_the_limits_and_the_numbers(send, chat, kind, count, words):
    send(chat.addresses[kind], message(count, words))
    assert chat.breaches == []
    assert numbers(chat.texts[kind]) == list(range(1, count + 1))
    assert len(chat.texts[kind]) > 1 or kind == "apprise"


@pytest.mark.parametrize("kind", CHATS)
def test_a_title_mentions_nobody_in_chat(send, chat, kind):
    send(chat.addresses[kind], message(1, MARKUP))
    [text] = chat.texts[kind]
    assert MARKUP in text.replace("\u2060", "")
    assert not re.search(r"<!channel|@everyone|\]\(", text)


@pytest.mark.parametrize("kind", ["slack", "ntfy"])
def test_a_service_on_this_machine_is_reached_past_any_proxy(send, chat, monkeypatch, kind):
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1")
    send(chat.addresses[kind], message())
    assert numbers(chat.texts[kind]) == [1, 2, 3]


def test_a_long_digest_goes_on_where_it_broke_off(open_mornings, chat, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_DIGEST_SIZE", "36")
    mornings = open_mornings()
    about = "image segmentation, auction design and glacier melt"
    mornings.library.start(about, name="ada", categories=mornings.reader.profile().categories)
    mornings.add(chat.addresses["telegram"])
    chat.script = [None, Reply(status=502)]
    assert mornings.run().problems == ("Channel telegram: Telegram refused it (HTTP 502).",)
    chat.clock.sleep(3600)
    assert mornings.run().problems == ()
    found = re.findall(r"^(\d+)\. (.*)", "\n".join(chat.texts["telegram"]), re.MULTILINE)
    entries = mornings.reader.last_digest().entries
    assert found == [(str(each.rank), each.paper.title) for each in entries]


@pytest.mark.parametrize(
    ("kind", "reply", "seconds"),
    [
        ("slack", Reply(status=429, headers={"Retry-After": "30"}), 30),
        ("telegram", Reply('{"ok": false, "parameters": {"retry_after": 17}}', 429), 17),
        ("feishu", Reply('{"code": 11232}'), 3),
    ],
)
def test_a_busy_service_is_waited_for(send, chat, kind, reply, seconds):
    chat.script, start = [reply], chat.clock.now
    send(chat.addresses[kind], message())
    assert numbers(chat.texts[kind]) == [1, 2, 3]
    assert chat.clock.now - start >= seconds


@pytest.mark.parametrize(
    ("kind", "reply", "cause"),
    [
        ("slack", Reply("<html>Sign in to this network</html>"), "Slack refused"),
        ("slack", Reply(status=429, headers={"Retry-After": "86400"}), "429"),
        ("telegram", Reply(json.dumps({"description": f"No bot {PASSWORD}"}), 401), "No bot …"),
        ("feishu", Reply('{"code": 19021, "msg": "sign match fail"}'), "sign match fail"),
        ("wecom", Reply('{"errcode": 93000, "errmsg": "invalid"}'), "code 93000, invalid"),
        ("dingtalk", Reply('{"errcode": 310000, "errmsg": "sign not match"}'), "sign not match"),
        ("dingtalk", Reply("<html>Sign in to this network</html>"), "DingTalk refused"),
        ("apprise", Reply(status=500), "did not take it"),
    ],
)
def test_a_refusal_names_its_cause_and_no_secret(send, chat, kind, reply, cause):
    chat.script = [reply]
    with pytest.raises(ServiceError, match=cause) as raised:
        send(chat.addresses[kind], message())
    assert PASSWORD not in str(raised.value)
    assert len(chat.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=503, headers={"Retry-After": "1"}),
        Reply("o", headers={"Content-Length": "100"}),
        Reply(status=307, headers={"Location": "/elsewhere"}),
    ],
    ids=["server error", "broken off", "redirect"],
)
def test_a_post_that_may_have_arrived_is_not_sent_again(send, chat, reply):
    chat.script = [reply]
    with pytest.raises(ServiceError, match="Slack"):
        send(chat.addresses["slack"], message())
    assert len(chat.requests) == 1


def test_every_channel_says_what_each_paper_found(send, chat, mail, tmp_path):
    for address in (*map(chat.addresses.get, CHATS), mail.address, f"notes:{tmp_path}"):
        send(address, message(3))
    [note] = tmp_path.glob("*.md")
    texts = [*mail.bodies(), *mail.bodies("html"), note.read_text(encoding="utf-8")]
    texts += ["".join(chat.texts[kind]) for kind in CHATS]
    assert [text.count("Tides turn.") for text in texts] == [3] * 10


def test_mail_has_both_forms_and_titles_stay_text(send, mail):
    send(mail.address, message(3, f"{MARKUP} 潮\r\nBcc: bo@example.org"))
    [sent], [envelope] = mail.messages, mail.envelopes
    assert (sent["Subject"], sent["From"]) == (
        "3 papers for Monday 2 March",
        "Papertide <ada@example.org>",
    )
    assert envelope.rcpt_tos == ["ada@example.org"]
    assert numbers(mail.bodies()) == [1, 2, 3]
    assert f"{MARKUP} 潮" in mail.bodies()[0]
    [html] = mail.bodies("html")
    assert "&lt;b&gt;Tom&lt;/b&gt; &amp;" in html
    assert "<b>Tom" not in html
    assert 'href="https://arxiv.org/abs/2603.00001"' in html


def test_mail_is_divided_before_it_would_be_clipped(send, mail):
    send(mail.address, message(30, "潮 " * 100))
    assert numbers(mail.bodies()) == list(range(1, 31))
    assert mail.subjects[1].endswith("(continued)")
    assert max(len(each.content) for each in mail.envelopes) <= 80_000


def test_mail_says_what_went_wrong(send):
    with MailServer() as server:
        with pytest.raises(ServiceError, match="refused the user or the password"):
            send(server.address.replace(PASSWORD, "wrong"), message())
        with pytest.raises(ServiceError, match="does not offer this encryption"):
            send(server.address.replace("mailto:", "mailtos:"), message())
        assert server.messages == []
    with pytest.raises(ServiceError, match=f"cannot be reached on port {server.port}"):
        send(server.address, message())


def test_mail_logs_in_with_a_full_address_and_says_how(send, mail):
    with pytest.raises(ServiceError, match=r"credentials invalid.*YOU%40DOMAIN"):
        send(mail.address.replace(PASSWORD, "wrong"), message())
    for user in ("ada%40example.org", "ada@example.org"):
        send(mail.address.replace("ada:", f"{user}:"), message())
    assert mail.logins[-2:] == ["ada@example.org"] * 2


def test_outlook_is_not_said_to_want_an_app_password(send, mail):
    mail.wrong_login = "535 5.7.139 Authentication unsuccessful, basic authentication is disabled."
    with pytest.raises(ServiceError, match=r"takes no password.*another account"):
        send(mail.address.replace(PASSWORD, "wrong"), message())


@pytest.mark.parametrize(
    ("rest", "login", "server", "port"),
    [
        ("ada:pw@icloud.com", "ada@icloud.com", "smtp.mail.me.com", 587),
        ("ada:pw@126.com", "ada@126.com", "smtp.126.com", 465),
        ("ada:pw@uni.edu?smtp=smtp.office365.com", "ada@uni.edu", "smtp.office365.com", 587),
        ("ada%40uni.edu:pw@smtp.uni.edu", "ada@uni.edu", "smtp.uni.edu", 587),
    ],
)
def test_a_provider_gets_its_server_and_its_kind_of_login(opened, rest, login, server, port):
    channel = channel_for(f"mailtos://{rest}", opened, 1)
    account = channel._account
    assert (account.user, account.smtp_host, account.port) == (login, server, port)
    assert (channel.destination, channel.caveat) == (login, "")


@pytest.mark.parametrize("domain", ["outlook.com", "hotmail.com", "hotmail.co.uk", "live.de"])
def test_outlook_is_warned_of_when_it_is_added(opened, domain):
    assert "takes no password" in channel_for(f"mailtos://ada:pw@{domain}", opened, 1).caveat


@pytest.mark.parametrize("host", ["localhost:8642", "labserver", "[::1]:8642"])
def test_telegram_gets_a_host_without_a_dot_as_text(send, chat, host):
    send(chat.addresses["telegram"], message().replace(app=f"http://{host}/"))
    assert chat.breaches == []
    assert chat.texts["telegram"][0].endswith(f"Open Papertide\nhttp://{host}/")


@pytest.mark.parametrize(("mode", "option"), [("starttls", "tls_context"), ("ssl", "ssl_context")])
def test_mail_is_encrypted_and_the_certificate_checked(send, tmp_path, monkeypatch, mode, option):
    context, trusted = self_signed(tmp_path)
    with MailServer(**{option: context}) as server:
        address = f"{server.address.replace('mailto:', 'mailtos:')}&mode={mode}"
        with pytest.raises(ServiceError, match="certificate that cannot be trusted"):
            send(address, message())
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        send(address, message())
        assert numbers(server.bodies()) == [1, 2, 3]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"MoS$_2$ at $\sqrt{s}=10^{-3}$", "MoS₂ at √s = 10⁻³"),
        (r"$\nu_\mu \to \bar{q}$, $\frac{a+b}{2}$", "ν_μ → q\u0304, (a+b)/2"),
        (r"$\ownmacro$ for $5 and $10", "ownmacro for $5 and $10"),
    ],
)
def test_formulas_are_spelled_out(typed, shown):
    assert message(1, typed).blocks[1].text == f"Title {shown}"


def test_a_silent_mail_server_is_called_slow(opened):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        channel = channel_for(f"mailto://ada@example.org:{port}?smtp=127.0.0.1", opened, 1)
        channel.timeout = 0.05
        with pytest.raises(ServiceError, match="did not answer in time"):
            list(channel.send(message(), 0))


def test_notes_keep_titles_as_text_and_what_the_reader_wrote(send, tmp_path):
    send(f"notes:{tmp_path}", message(1, MARKUP))
    [note] = tmp_path.glob("*.md")
    assert r"&lt;b>Tom&lt;/b> &amp; &lt;!channel> @everyone \[x\](y) \*a\_b\*" in note.read_text(
        encoding="utf-8"
    )
    note.write_text("Mine")
    send(f"notes:{tmp_path}", message())
    assert note.read_text() == "Mine"


@pytest.mark.parametrize(
    ("address", "kind", "destination"),
    [
        (f"mailtos://ada:{PASSWORD}@gmail.com", "mail", "ada@gmail.com"),
        (f"https://hooks.slack.com/services/T1/B1/{PASSWORD}", "slack", "hooks.slack.com"),
        ("slack://T1/B1/token", "slack", "hooks.slack.com"),
        (f"tgram://42:{PASSWORD}/-100:7", "telegram", "chat -100"),
        (f"lark://token?secret={PASSWORD}", "feishu", "open.larksuite.com"),
        ("https://open.feishu.cn/open-apis/bot/v2/hook/token", "feishu", "open.feishu.cn"),
        (f"wecombot://{PASSWORD}", "wecom", "qyapi.weixin.qq.com"),
        ("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=k", "wecom", "qyapi.weixin.qq.com"),
        ("dingtalk://SEC1@token/13800000000", "dingtalk", "oapi.dingtalk.com"),
        ("ntfy://topic", "apprise", "ntfy"),
    ],
)
def test_addresses_are_read_without_contact(opened, address, kind, destination):
    channel = channel_for(address, opened, 1)
    assert (channel.kind, channel.destination) == (kind, destination)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("", "no address"),
        (f"pigeon://{PASSWORD}", "no address"),
        ("ada@example.org", "mailtos://USER"),
        (f"mailto://ada:{PASSWORD}@example.org", "unencrypted"),
        (f"tgram://{PASSWORD}", "BOT_TOKEN/CHAT_ID"),
        ("https://hooks.slack.com/", "looks like"),
        ("notes:", "A path must follow"),
        (f"notes:{__file__}", "no folder"),
        (f"feed:{__file__}", "would be overwritten"),
        ("notes:a\nb", "one line"),
        ("notes:" + "a" * 2_000, "one line"),
    ],
    ids=range(11),
)
def test_a_bad_address_is_explained_and_not_repeated(opened, address, cause):
    with pytest.raises(InputError, match=cause) as raised:
        channel_for(address, opened, 1)
    assert PASSWORD not in str(raised.value)
