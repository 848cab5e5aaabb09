"""Every table but the graph's, which `store.graph.schema` adds. A change needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)

papers = Table(
    "papers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("abstract", Text, nullable=False),
    Column("authors", JSON, nullable=False),
    Column("categories", JSON, nullable=False),
    Column("date", Date),
    Column("source", Text, nullable=False),
    Column("version", Integer),
    Column("doi", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("pdf_url", Text, nullable=False),
    Column("comment", Text, nullable=False),
    Column("venue", Text, nullable=False),
    Column("institutions", JSON, nullable=False),
)

# The rows of `store.change_log`. They belong to this copy of the store.
editions = Table(
    "editions",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("token", Text, nullable=False),
    Column("touched", JSON(none_as_null=True)),
)

# Every name that a paper goes by: its id, its ids at other sources, its title with first author.
paper_aliases = Table(
    "paper_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), nullable=False, index=True),
)

# Papers that are new or changed, until the graph has looked for what cites them.
arrivals = Table(
    "arrivals",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("paper_id", Text, nullable=False),
)

# A paper is a candidate once, on one day. `arrival` only grows, so late arrivals can be told.
listings = Table(
    "listings",
    metadata,
    Column("arrival", Integer, primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), nullable=False, unique=True),
    Column("day", Date, nullable=False),
    Column("source", Text, nullable=False),
    Column("fetched_at", DateTime),  # Only if it came as news, not from a file or a look back.
    Index(None, "day", "arrival"),
    sqlite_autoincrement=True,
)

# How far each subscription has been fetched.
cursors = Table(
    "cursors",
    metadata,
    Column("subscription", Text, primary_key=True),
    Column("complete_through", Date, nullable=False),
    Column("fetched_at", DateTime, nullable=False),
)

# Hugging Face's daily lists. They also name papers that are not stored.
attention = Table(
    "attention",
    metadata,
    Column("day", Date, primary_key=True),
    Column("paper_id", Text, primary_key=True, index=True),
    Column("upvotes", Integer, nullable=False),
)

readers = Table(
    "readers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("created_at", DateTime, nullable=False),
    Column("day_shown_last", Date),
)

# The manuscripts that only these readers see. A reader is named, since their first papers are
# stored before they are.
private_papers = Table(
    "private_papers",
    metadata,
    Column("paper_id", Text, ForeignKey("papers.id", ondelete="CASCADE"), primary_key=True),
    Column("reader", Text, primary_key=True),
)

# The texts of shared papers that only one reader sees.
private_texts = Table(
    "private_texts",
    metadata,
    Column("version_id", Text, ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    Column("reader", Text, nullable=False),
)

# Append-only, and the source of truth for every profile.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("day", Date, nullable=False),
    Column("at", DateTime, nullable=False),
    Column("body", JSON, nullable=False),
    Index(None, "reader_id", "day"),
    sqlite_autoincrement=True,
)

# The profile after a day's events. Only a short cut: the log rebuilds it.
snapshots = Table(
    "snapshots",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("profile", JSON, nullable=False),
)

# Digests as they were shown, so that asking again gives the same list.
digests = Table(
    "digests",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("first_day", Date, nullable=False),
    Column("last_arrival", Integer, nullable=False),
    Column("made_at", DateTime, nullable=False),
    Column("body", JSON, nullable=False),
    Column("inputs", JSON, nullable=False),
    Column("caught_up", Boolean, nullable=False, server_default=false()),
)

# The digest in which a reader first saw a paper.
shown = Table(
    "shown",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True, index=True),
    Column("day", Date, nullable=False),
)

# Each reader's last report on a paper.
reports = Table(
    "reports",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True, index=True),
    Column("made_at", DateTime, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("body", JSON, nullable=False),
)

# The reading list: how far a reader is with a paper, and their note on it.
marks = Table(
    "marks",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True, index=True),
    Column("state", Text),
    Column("note", Text, nullable=False),
    Column("changed_at", DateTime, nullable=False),
)

# The papers of a reader's own library: those in Zotero, and most of a large file's.
holdings = Table(
    "holdings",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True, index=True),
    Column("start", Integer, primary_key=True),
    Column("title", Text, nullable=False),
    Column("added", Date),
    Column("interest", Text, nullable=False),
    Column("is_waiting", Boolean, nullable=False),
)

zotero_links = Table(
    "zotero_links",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("body", JSON, nullable=False),
    Column("secret_key", Text, nullable=False),
)

# Each reader's Zotero library, as it was last read.
zotero_items = Table(
    "zotero_items",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("paper_id", ForeignKey("papers.id"), index=True),
    Column("title", Text, nullable=False),
    Column("pdf_of", Text, nullable=False),
    Column("added", Date),
    Column("collections", Text, nullable=False),
    Column("is_trashed", Boolean, nullable=False),
    Column("is_new", Boolean, nullable=False),
)

# The papers that were, or may have been, put into a reader's collection in Zotero.
zotero_writes = Table(
    "zotero_writes",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True, index=True),
    Column("key", Text, nullable=False),
    Column("version", BigInteger, nullable=False),
)

# The hash of the secret that opens each reader's pages.
web_secrets = Table(
    "web_secrets",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("made_at", DateTime, nullable=False),
)

channels = Table(
    "channels",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("destination", Text, nullable=False),
    Column("secret_address", Text, nullable=False),
    Column("for_lab", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("reader_id", "name"),
    sqlite_autoincrement=True,
)

# The secret that signs the links in each reader's messages.
link_secrets = Table(
    "link_secrets",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("secret", Text, nullable=False),
)

messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("day", Date, nullable=False),
    Column("made_at", DateTime, nullable=False),
    Column("body", JSON, nullable=False),
    UniqueConstraint("reader_id", "kind", "day"),
)

# How far each message has got on each channel.
deliveries = Table(
    "deliveries",
    metadata,
    Column("channel_id", ForeignKey("channels.id"), primary_key=True),
    Column("message_id", ForeignKey("messages.id"), primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("state", Text, nullable=False),
    Column("blocks_sent", Integer, nullable=False),
    Column("problem", Text, nullable=False),
    Column("queued_at", DateTime, nullable=False),
    Column("at", DateTime, nullable=False),
    Index(None, "reader_id", "at"),
)

# What each reader lets the lab see. A withdrawal keeps its row, so that it outlasts a restore.
consents = Table(
    "consents",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("is_given", Boolean, nullable=False),
    Column("changed_at", DateTime, nullable=False),
)

# A paper that a reader sent to a colleague or, with no recipient, listed for the journal club.
shares = Table(
    "shares",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("recipient_id", ForeignKey("readers.id")),
    Column("paper_id", ForeignKey("papers.id"), nullable=False, index=True),
    Column("note", Text, nullable=False),
    Column("day", Date),
    Column("made_at", DateTime, nullable=False),
    sqlite_autoincrement=True,
)

# What became of a sent paper. This is the recipient's alone, so it is no part of the sender's row.
share_states = Table(
    "share_states",
    metadata,
    Column("share_id", ForeignKey("shares.id", ondelete="CASCADE"), primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False),
    Column("state", Text, nullable=False),
)

daily_runs = Table(
    "daily_runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reader_id", ForeignKey("readers.id"), nullable=False, index=True),
    Column("started", DateTime, nullable=False),
    Column("sent", Integer, nullable=False),
    Column("reports", Integer, nullable=False),
    Column("problems", JSON, nullable=False),
    Column("finished", DateTime),
    Column("digest", Date),
)

# The calls and tokens of language models.
usage = Table(
    "usage",
    metadata,
    Column("day", Date, primary_key=True),
    Column("purpose", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("calls", BigInteger, nullable=False),
    Column("prompt_tokens", BigInteger, nullable=False),
    Column("completion_tokens", BigInteger, nullable=False),
    Column("parsed", BigInteger, nullable=False),
    Column("failed", BigInteger, nullable=False),
)

# What OpenAlex knows of stored papers. `cites` holds ids of works, which need not be here.
catalogued_works = Table(
    "catalogued_works",
    metadata,
    Column("work_id", Text, primary_key=True),
    Column("paper_id", ForeignKey("papers.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("cites", JSON, nullable=False),
    Column("institutions", JSON, nullable=False),
    Column("citations", Integer, nullable=False),
    Column("counted", Date, nullable=False),
)

# The works of the authors whom readers have said they are.
authored_works = Table(
    "authored_works",
    metadata,
    Column("author_id", Text, primary_key=True),
    Column("work_id", Text, primary_key=True),
)

# The papers that cite a reader's own, and the digest that told of each.
citing_papers = Table(
    "citing_papers",
    metadata,
    Column("reader_id", ForeignKey("readers.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("cited", JSON, nullable=False),
    Column("found", Date, nullable=False),
    Column("told", Date),
)
