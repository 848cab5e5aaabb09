"""Settings: defaults, overridden by the home's TOML file, overridden by the environment."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, read_text, replacing

SETTINGS_FILE = "config.toml"
RESTORE_MARK = ".restoring"
"""A file that a home has while it is being restored, or if that was killed."""

_BACKSLASH_HINT = "Put text with a backslash in single quotes, as in 'C:\\notes'."
# The parser's own message names a place, but not these causes.
_TOML_HINTS = {
    "“”„‘’": "It has curly quotes, where straight ones are needed.",
    "\xa0": "It has no-break spaces, as text copied from a page does.",
    "\\": _BACKSLASH_HINT,
}

Url = Annotated[str, Field(pattern=r"^https?://\S+$")]
UrlOrEmpty = Annotated[str, Field(pattern=r"^(https?://\S+)?$")]
Preset = Literal["", "ollama", "llama.cpp", "vllm", "lmstudio", "openai", "gemini", "deepseek"]


class _Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
    )


class DigestSettings(_Section):
    size: int = Field(default=20, ge=1, le=200, description="Most papers in a digest.")
    explore: int = Field(
        default=2, ge=0, le=20, description="Places in a full list that try other subjects."
    )
    catch_up_days: int = Field(
        default=90, ge=1, le=366, description="Longest absence that one digest covers, in days."
    )
    full_text: int = Field(
        default=0,
        ge=0,
        le=50,
        description="Best papers whose references are fetched.",
    )
    openalex: Literal["authors", "always", "never"] = Field(
        default="authors",
        description="For whom OpenAlex is asked about picks and the best papers: for readers who "
        "said which author they are, for all, or for none.",
    )
    attention: bool = Field(
        default=True, description="Use Hugging Face's daily list, for readers in its fields."
    )


class ReportSettings(_Section):
    folder: str = Field(default="", description="A notes folder that `read` saves reports in.")
    language: str = Field(
        default="", max_length=40, description="The language that a model writes reports in."
    )


class EmbedderSettings(_Section):
    enabled: bool = Field(default=True, description="False ranks on words alone.")
    model: str = Field(
        default="Xenova/all-MiniLM-L6-v2",
        min_length=1,
        description="A Hugging Face model, or a folder, with tokenizer.json and an ONNX file.",
    )
    file: str = Field(
        default="onnx/model_quantized.onnx", min_length=1, description="The model's ONNX file."
    )
    preset: Preset = Field(default="", description="A known service that embeds, in place of ONNX.")
    url: UrlOrEmpty = Field(default="", description="Any other endpoint that embeds.")
    key: SecretStr = Field(default=SecretStr(""), description="The endpoint's key, if any.")
    background: bool = Field(
        default=True,
        description="Embed stored papers for search after `daily` and while `serve` is idle.",
    )
    multilingual: str = Field(
        default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        description="The model for descriptions in other languages, or a folder with its files. "
        "Empty uses none.",
    )
    reranker: str = Field(
        default="cross-encoder/ms-marco-MiniLM-L6-v2",
        description="The model that orders the best passages of an answer, or a folder with its "
        "files. Empty uses none.",
    )


class LanguageModelSettings(_Section):
    model: str = Field(default="", description="The language model. Empty uses none.")
    preset: Preset = Field(default="", description="A known service that runs it.")
    url: UrlOrEmpty = Field(default="", description="Any other OpenAI-compatible endpoint.")
    key: SecretStr = Field(default=SecretStr(""), description="The endpoint's key, if any.")
    vision_model: str = Field(default="", description="A model there that describes figures.")
    context: int = Field(
        default=8192,
        ge=1024,
        le=2_000_000,
        description="Tokens that one request may take. Unless set, 4096 for Ollama and LM Studio.",
    )
    daily_tokens: int = Field(
        default=500_000, ge=0, description="Most tokens to spend in a day; 0 sets no limit."
    )
    timeout: float = Field(default=300.0, gt=0, le=3600, description="Seconds to wait for a reply.")


class WebSettings(_Section):
    url: Url = Field(
        default="http://127.0.0.1:8642",
        description="Where readers reach the web app. Links in messages lead there.",
    )


class TaskSettings(_Section):
    encoder: str = Field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        min_length=1,
        description="The Hugging Face model that embeds texts for trained models.",
    )
    generator: str = Field(
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        min_length=1,
        description="The Hugging Face language model that tasks prompt and fine-tune.",
    )
    device: str = Field(default="", description="A PyTorch device. Empty takes CUDA if present.")


class SourceSettings(_Section):
    arxiv_feed_url: Url = Field(default="https://rss.arxiv.org", description="arXiv's daily feeds.")
    arxiv_oai_url: Url = Field(
        default="https://oaipmh.arxiv.org/oai", description="arXiv's OAI-PMH endpoint."
    )
    arxiv_api_url: Url = Field(
        default="https://export.arxiv.org/api/query", description="arXiv's query API."
    )
    biorxiv_url: Url = Field(
        default="https://api.biorxiv.org", description="The API of bioRxiv and medRxiv."
    )
    arxiv_files_url: Url = Field(
        default="https://export.arxiv.org", description="arXiv's sources and PDFs."
    )
    openreview_url: Url = Field(
        default="https://api2.openreview.net", description="OpenReview's API, version 2."
    )
    openreview_v1_url: Url = Field(
        default="https://api.openreview.net", description="OpenReview's API, version 1."
    )
    openreview_user: SecretStr = Field(
        default=SecretStr(""), description="The e-mail address of an OpenReview account."
    )
    openreview_password: SecretStr = Field(
        default=SecretStr(""), description="That account's password."
    )
    openreview_pause: float = Field(
        default=1.0, ge=0, le=600, description="Seconds between requests to OpenReview."
    )
    semantic_scholar_url: Url = Field(
        default="https://api.semanticscholar.org/graph/v1", description="Semantic Scholar's API."
    )
    semantic_scholar_key: SecretStr = Field(
        default=SecretStr(""), description="An optional key for Semantic Scholar."
    )
    semantic_scholar_pause: float = Field(
        default=1.0, ge=0, le=600, description="Seconds between requests to Semantic Scholar."
    )
    crossref_url: Url = Field(default="https://api.crossref.org", description="Crossref's API.")
    crossref_pause: float = Field(
        default=1.0, ge=0, le=600, description="Seconds between requests for Crossref's lists."
    )
    europe_pmc_url: Url = Field(
        default="https://www.ebi.ac.uk/europepmc/webservices/rest", description="Europe PMC's API."
    )
    openalex_url: Url = Field(default="https://api.openalex.org", description="OpenAlex's API.")
    openalex_key: SecretStr = Field(
        default=SecretStr(""), description="An optional key for OpenAlex, which is free."
    )
    attention_url: Url = Field(
        default="https://huggingface.co/api/daily_papers", description="Hugging Face's daily list."
    )
    zotero_url: Url = Field(default="https://api.zotero.org", description="Zotero's web API.")
    zotero_local_url: Url = Field(
        default="http://localhost:23119/api", description="The API of a Zotero on this machine."
    )
    cache_megabytes: int = Field(
        default=2000, ge=0, description="Disk space for downloaded papers; 0 keeps none."
    )
    arxiv_pause: float = Field(
        default=3.0, ge=0, le=600, description="Seconds between requests to arXiv."
    )
    timeout: float = Field(default=60.0, gt=0, le=3600, description="Seconds to wait for a reply.")
    attempts: int = Field(default=4, ge=1, le=10, description="Tries for each request.")


class Settings(_Section):
    reader: str = Field(default="", description="The reader to use when none is named.")
    offline: bool = Field(default=False, description="Contact no paper source or delivery service.")
    pilot: bool = Field(
        default=False, description="Rotate three unnamed ranking methods, to compare them."
    )
    store_url: SecretStr = Field(
        default=SecretStr(""),
        description="A postgresql:// URL. Empty keeps the store in the home, in SQLite.",
    )
    keep_days: int = Field(
        default=0,
        ge=0,
        le=36_500,
        description="Days to keep the papers that nobody touched; 0 keeps them for ever.",
    )
    digest: DigestSettings = DigestSettings()
    embedder: EmbedderSettings = EmbedderSettings()
    llm: LanguageModelSettings = LanguageModelSettings()
    reports: ReportSettings = ReportSettings()
    web: WebSettings = WebSettings()
    tasks: TaskSettings = TaskSettings()
    sources: SourceSettings = SourceSettings()


def default_home() -> Path:
    chosen = os.environ.get("PAPERTIDE_HOME", "").strip()
    return Path(chosen).expanduser() if chosen else user_data_path("papertide", appauthor=False)


def describe(section: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """The dotted key, value and meaning of each setting."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield from describe(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value, field.description or ""


KEYS = tuple(key for key, _, _ in describe(Settings()))
SECRET_KEYS = {key for key, value, _ in describe(Settings()) if isinstance(value, SecretStr)}


def variable(key: str) -> str:
    """The environment variable that overrides a setting."""
    return "PAPERTIDE_" + key.upper().replace(".", "_")


def known_key(typed: str) -> str:
    key = typed.strip().lower().replace("-", "_")
    if key in KEYS:
        return key
    close = get_close_matches(key, KEYS, n=1)
    hint = f"Did you mean {close[0]}?" if close else "`papertide config` lists them all."
    raise InputError(f"There is no setting {typed.strip()!r}. {hint}")


def load_settings(home: Path, environment: Mapping[str, str] = os.environ) -> Settings:
    path = home / SETTINGS_FILE
    saved = _saved_values(path)
    # Each source is validated alone first, so that a message can name the one at fault.
    try:
        values = {known_key(key): value for key, value in saved.items()}
        _validate(values)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    for key in KEYS:
        if override := environment.get(variable(key), "").strip():
            try:
                _validate({key: override})
            except InputError as error:
                raise InputError(f"{variable(key)}: {error}") from error
            values[key] = override
    return _validate(values)


def save_setting(home: Path, key: str, value: str | None) -> None:
    """Change one setting in the file, keeping its comments. None restores the default."""
    import tomlkit

    path = home / SETTINGS_FILE
    saved = {name.lower().replace("-", "_"): name for name in _saved_values(path)}
    # A key that is in the file can be removed even if it is no setting: that mends a typo.
    key = key.strip().lower() if value is None and key.strip().lower() in saved else known_key(key)
    document = tomlkit.parse(read_text(path, MEGABYTE) if path.exists() else "")
    *sections, name = saved.get(key, key).split(".")
    table: Any = document
    for section in sections:
        table = table.setdefault(section, tomlkit.table())
    if value is None:
        table.pop(name, None)
    else:
        typed = attrgetter(key)(_validate({key: value.strip()}))
        table[name] = typed.get_secret_value() if isinstance(typed, SecretStr) else typed
    with replacing(path) as file:
        Path(file.name).chmod(0o600)  # It may hold a password.
        file.write(tomlkit.dumps(document))


def _saved_values(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    text = read_text(path, MEGABYTE)
    try:
        return dict(_flatten(tomllib.loads(text)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hints = (hint for signs, hint in _TOML_HINTS.items() if set(signs) & set(text))
        raise InputError(f"{path} is not valid TOML: {error}. {next(hints, '')}".strip()) from error


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _validate(values: Mapping[str, Any]) -> Settings:
    nested: dict[str, Any] = {}
    for key, value in values.items():
        section, _, name = key.rpartition(".")
        if isinstance(value, str) and key not in SECRET_KEYS:
            value = value.strip().lower() if name == "preset" else value
            # In "C:\notes\today", TOML reads a line break and a tab.
            if set(value.strip()) & set("\b\t\n\f\r"):
                raise InputError(f"{key} holds a control character. {_BACKSLASH_HINT}")
        (nested.setdefault(section, {}) if section else nested)[name] = value
    try:
        return Settings.model_validate(nested)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        shown = "what was given" if key in SECRET_KEYS else repr(problem["input"])
        raise InputError(f"{key} cannot be {shown}. {problem['msg']}.") from error
