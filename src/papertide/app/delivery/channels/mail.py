"""The channels whose addresses Apprise reads: mail, and every other service that it knows."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid
from typing import Any, NamedTuple

from papertide.app.delivery.channels.base import SizeLimitedChannel
from papertide.app.delivery.formats import paragraphs, plain_text, render
from papertide.core.errors import InputError, ServiceError
from papertide.core.records.delivery import Message

_MOST_BYTES = 80_000  # Gmail clips a message near 102 KB.
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_MALFORMED = (
    "A mail address looks like mailtos://USER:PASSWORD@gmail.com, or mailtos://USER:PASSWORD@"
    "DOMAIN?smtp=SERVER&to=YOU@DOMAIN. Write any of @/?#% in the password as %40%2F%3F%23%25."
)


class Mail(SizeLimitedChannel[EmailMessage]):
    """HTML and plain text, over SMTP. Apprise reads the address, since it knows the providers."""

    kind = "mail"
    pattern = r"mailtos?:|[\w.+-]+@[\w.-]+$"  # A bare address too, to say what it lacks.

    def read_address(self) -> None:
        from apprise.plugins.email import NotifyEmail

        plugin: Any = NotifyEmail  # It has no types.
        try:
            self._account = account = plugin(**plugin.parse_url(self.address))
        except (TypeError, ValueError):
            raise InputError(_MALFORMED) from None
        if ":" not in self.address or account.invalid_targets or not account.targets:
            raise InputError(_MALFORMED)
        if account.pgp_mode != "no":
            raise InputError("Papertide cannot sign or encrypt mail with PGP.")
        is_exposed = not account.secure and account.smtp_host not in _THIS_MACHINE
        if account.password and is_exposed and "mode=insecure" not in self.address:
            raise InputError("That would send the password unencrypted. Begin with mailtos://.")
        self.destination = ", ".join(address for _, address in account.targets)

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
        with self._errors(), closing(self._connect()) as server:
            if self._account.password:
                server.login(self._account.user, self._account.password)
            for address in server.send_message(payload):
                self.home.progress.notice(f"The mail server refused {address}.")
            with suppress(OSError):  # It has arrived, however the server takes its leave.
                server.quit()

    def _connect(self) -> smtplib.SMTP:
        account, context = self._account, ssl.create_default_context()
        if not account.verify_certificate:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        place = account.smtp_host, account.port
        if account.secure_mode == "ssl":
            return smtplib.SMTP_SSL(*place, timeout=self.timeout, context=context)
        server = smtplib.SMTP(*place, timeout=self.timeout)
        if account.secure_mode == "starttls":
            server.starttls(context=context)
        return server

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeError) as error:
            raise ServiceError(f"The mail server {self._cause(error)}.") from None

    def _cause(self, error: Exception) -> str:
        match error:
            case smtplib.SMTPAuthenticationError():
                return "refused the user or the password; most providers want an app password"
            case smtplib.SMTPRecipientsRefused():
                return f"takes no mail for {self.destination}"
            case smtplib.SMTPResponseException(smtp_code=code, smtp_error=bytes(said)):
                return f"answered {code}: {self.quoted(said.decode(errors='replace'))}"
            case ssl.SSLCertVerificationError():
                return "has a certificate that cannot be trusted"
            case ssl.SSLError() | smtplib.SMTPNotSupportedError():
                return "does not offer this encryption or login; check the port and mode="
            case UnicodeError():
                return "cannot be given a name or a password with letters beyond ASCII"
        if isinstance(error.__context__ or error, TimeoutError):
            return f"did not answer in time on port {self._account.port}"
        return f"cannot be reached on port {self._account.port}, or broke off"


class _Text(NamedTuple):
    title: str
    body: str


class AppriseChannel(SizeLimitedChannel[_Text]):
    """Every other service that Apprise knows, in plain text."""

    kind = "apprise"
    pattern = ""

    def read_address(self) -> None:
        import apprise

        service = apprise.Apprise.instantiate(self.address)
        if service is None:
            raise InputError(
                "That is no address that Papertide or Apprise can use. "
                "`papertide deliver add --help` has examples."
            )
        service.overflow_mode = apprise.OverflowMode.SPLIT  # For limits below one paper's size.
        self._service, self.destination = service, str(service.service_name)

    def payload(self, part: Message) -> _Text:
        return _Text(part.subject, plain_text(paragraphs(part)[1:]))

    def fits(self, payload: _Text) -> bool:
        # Some services count bytes, and Apprise escapes the text for those that take markup.
        size = len(f"{payload.title}\n\n{payload.body}".encode())
        most_lines = self._service.body_max_line_count or size
        return size <= 0.9 * self._service.body_maxlen and payload.body.count("\n") < most_lines

    def post(self, payload: _Text) -> None:
        import apprise

        sender = apprise.Apprise(self._service)
        with sender.notify(payload.body, payload.title, body_format="text") as result:
            if not result:
                said = next((f": {self.quoted(entry.message)}" for entry in result.logs()), "")
                raise ServiceError(f"{self.destination} did not take it{said}.")
