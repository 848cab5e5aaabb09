"""Mail, over SMTP."""

import os
import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid
from typing import Any
from urllib.parse import unquote

from papertide.app.delivery.channels.base import SizeLimitedChannel
from papertide.app.delivery.formats import paragraphs, plain_text, render
from papertide.core.errors import InputError, ServiceError
from papertide.core.http.network import is_this_machine
from papertide.core.http.service import UNTRUSTED
from papertide.core.http.transport import tls_context
from papertide.core.records.delivery import Message

_MOST_BYTES = 80_000  # Gmail clips a message near 102 KB.
_PROVIDERS = {
    **dict.fromkeys(("icloud.com", "me.com", "mac.com"), ("smtp.mail.me.com", "starttls")),
    **{name: (f"smtp.{name}", "ssl") for name in ("126.com", "yeah.net", "sina.com", "aol.com")},
    "googlemail.com": ("smtp.gmail.com", "starttls"),
}
_MODES = {465: "ssl", 587: "starttls"}
_AT_IN_LOGIN = re.compile(r"^(\w+://[^:@/?]+)@(?=[^:@/?]+:[^/?]*@)")
_OUTLOOK = re.compile(r"(outlook|hotmail|live|msn)(\.com?)?\.\w+|smtp(-mail)?\.outlook\.com")
_NO_PASSWORDS = (
    "Outlook.com takes no password from a program, not even an app password, and Microsoft 365 "
    "only where its administrator allows it. Send from another account, with to=YOUR_ADDRESS"
)
_FULL_LOGIN = "mailtos://YOU%40DOMAIN:PASSWORD@DOMAIN?smtp=SERVER"
_MALFORMED = (
    "A mail address looks like mailtos://USER:PASSWORD@gmail.com, or mailtos://USER:PASSWORD@"
    "DOMAIN?smtp=SERVER&to=YOU@DOMAIN. USER may be a full address. Write any of @/?#% in it or in "
    "the password as %40%2F%3F%23%25."
)


class Mail(SizeLimitedChannel[EmailMessage]):
    """HTML and plain text, over SMTP. Apprise reads the address, since it knows the providers."""

    kind = "mail"
    can_be_checked = True
    pattern = r"mailtos?:|[\w.+-]+@[\w.-]+$"  # A bare address too, to say what it lacks.

    def read_address(self) -> None:
        try:
            self._account = account = _account(self.address)
        except (TypeError, ValueError):
            raise InputError(_MALFORMED) from None
        if ":" not in self.address or account.invalid_targets or not account.targets:
            raise InputError(_MALFORMED)
        if account.pgp_mode != "no":
            raise InputError("Papertide cannot sign or encrypt mail with PGP.")
        is_exposed = not account.secure and not is_this_machine(account.smtp_host)
        if account.password and is_exposed and "mode=insecure" not in self.address:
            raise InputError("That would send the password unencrypted. Begin with mailtos://.")
        self.destination = ", ".join(address for _, address in account.targets)
        if _OUTLOOK.fullmatch(account.smtp_host.lower()):
            self.caveat = f"{_NO_PASSWORDS}."

    def payload(self, part: Message) -> EmailMessage:
        account, mail = self._account, EmailMessage(policy.SMTP)
        name, sender = account.from_addr
        is_named = name and name != account.app_id
        mail["From"] = formataddr((name if is_named else "Papertide", sender))
        mail["To"] = ", ".join(formataddr((to or "", address)) for to, address in account.targets)
        copies = {"Cc": account.cc, "Bcc": account.bcc, "Reply-To": account.reply_to}
        for header in filter(copies.get, copies):
            mail[header] = ", ".join(sorted(copies[header]))
        mail["Subject"] = part.subject
        mail["Date"] = format_datetime(self.home.now())
        mail["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
        mail["Auto-Submitted"] = "auto-generated"
        mail.set_content(plain_text(paragraphs(part, chat=False)), cte="quoted-printable")
        mail.add_alternative(render("mail.html", message=part), "html", cte="quoted-printable")
        return mail

    def fits(self, payload: EmailMessage) -> bool:
        return len(bytes(payload)) <= _MOST_BYTES

    def post(self, payload: EmailMessage) -> None:
        with self._session() as server:
            for address in server.send_message(payload):
                self.home.progress.notice(f"The mail server refused {address}.")

    def check(self) -> str:
        with self._session() as server:
            server.ehlo_or_helo_if_needed()
        return f"The mail server {'took the login' if self._account.password else 'answered'}."

    @contextmanager
    def _session(self) -> Iterator[smtplib.SMTP]:
        try:
            with closing(self._connect()) as server:
                if self._account.password:
                    server.login(self._account.user, self._account.password)
                yield server
                with suppress(OSError):  # All has arrived, however the server takes its leave.
                    server.quit()
        except (OSError, UnicodeError) as error:
            raise ServiceError(f"The mail server {self._cause(error)}.") from None

    def _connect(self) -> smtplib.SMTP:
        account = self._account
        context = tls_context(verify=account.verify_certificate)
        place = account.smtp_host, account.port
        if account.secure_mode == "ssl":
            return smtplib.SMTP_SSL(*place, timeout=self.timeout, context=context)
        server = smtplib.SMTP(*place, timeout=self.timeout)
        if account.secure_mode == "starttls":
            server.starttls(context=context)
        return server

    def _cause(self, error: Exception) -> str:
        match error:
            case smtplib.SMTPAuthenticationError(smtp_error=said):
                return self._login_refused(os.fsdecode(said))
            case smtplib.SMTPRecipientsRefused():
                return f"takes no mail for {self.destination}"
            case smtplib.SMTPResponseException(smtp_code=code, smtp_error=bytes(said)):
                return f"answered {code}: {self.quoted(said.decode(errors='replace'))}"
            case ssl.SSLCertVerificationError():
                return UNTRUSTED
            case ssl.SSLError() | smtplib.SMTPNotSupportedError():
                return "does not offer this encryption or login; check the port and mode="
            case UnicodeError():
                return "cannot be given a name or a password with letters beyond ASCII"
        place = f"on port {self._account.port} of {self._account.smtp_host}"
        is_slow = isinstance(error.__context__ or error, TimeoutError)
        cause = f"did not answer in time {place}" if is_slow else f"cannot be reached {place}"
        return cause if "smtp=" in self.address else f"{cause}. If it is another, add smtp=SERVER"

    def _login_refused(self, said: str) -> str:
        if "5.7.139" in said or self.caveat:
            return f"refused the login. {_NO_PASSWORDS}"
        advice = "Most providers want an app password"
        if "@" not in self._account.user:
            advice += f", and some the full address as the user: {_FULL_LOGIN}"
        return f"refused the user or the password ({self.quoted(said)}). {advice}"


def _account(address: str) -> Any:
    """Apprise's reading of the address, with the providers and the logins that it does not know."""
    from apprise.plugins.email import NotifyEmail

    plugin: Any = NotifyEmail  # It has no types.
    parts = plugin.parse_url(_AT_IN_LOGIN.sub(r"\1%40", address))
    host, login = (parts["host"] or "").lower(), unquote(parts["user"] or "")
    if host in _PROVIDERS and not parts["smtp_host"]:
        parts["smtp_host"], mode = _PROVIDERS[host]
        parts.setdefault("secure_mode", _MODES.get(parts["port"], mode))
    if "@" in login and host.startswith(("smtp", "mail.")):  # That is the server, not a domain.
        parts["from_addr"] = parts["from_addr"] or login
    account = plugin(**parts)
    wants_full_login = host in _PROVIDERS or account.smtp_host == "smtp.office365.com"
    if wants_full_login and account.user and "@" not in account.user:
        account.user = f"{account.user}@{host}" if host else account.from_addr[1]
    return account
