"""Settings, from the environment or a `.env` file. `.env.example` explains each one."""

import os
import re
from datetime import time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    BaseModel,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, DotEnvSettingsSource, NoDecode, SettingsConfigDict

from compiler.catalogue import Language
from lifecycle.policy import Policy
from lifecycle.store.folder import Folder

TOKEN = re.compile(r"\d+:[A-Za-z0-9_-]+")
_TIME = r"(?:[01]?\d|2[0-3]):[0-5]\d"


class CannotRun(Exception):
    """The service cannot start or go on. The message is one line for the person who runs it."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="KKINI_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
        protected_namespaces=(),
    )

    bot_token: SecretStr | None = None
    owner_ids: Annotated[tuple[Annotated[int, Field(gt=0, lt=2**53)], ...], NoDecode] = ()
    data_dir: Path = Path("data")
    language: Language = "ko"
    timezone: str = "Asia/Seoul"

    telegram_url: str = "https://api.telegram.org"
    send_rate: float = Field(default=25, ge=0, le=10_000)
    webhook_url: str | None = None
    webhook_listen: Annotated[tuple[str, int], NoDecode] = ("127.0.0.1", 8443)
    health_listen: Annotated[tuple[str, int] | None, NoDecode] = ("127.0.0.1", 9464)

    model_url: str | None = None
    model_name: str | None = None
    model_key: SecretStr | None = None
    model_daily_cap: int = Field(default=Policy.model_daily_cap, ge=0)
    model_timeout: float = Field(default=60, gt=0, le=600)

    ask_customers: bool = True
    undo_seconds: int = Field(default=Policy.undo_seconds, ge=0, le=3600)
    quiet_hours: Annotated[tuple[time, time] | None, NoDecode] = None
    digest_time: time = Policy.digest_time
    emergency_text: str | None = Field(default=None, max_length=2000)
    privacy_notice: str | None = Field(default=None, max_length=1000)

    invite_days: int = Field(default=Policy.invite_days, ge=1, le=365)
    archive_days: int = Field(default=Policy.archive_days, ge=0, le=3650)
    backup_days: int = Field(default=Policy.backup_days, ge=0, le=3650)

    require_gate: bool = False
    evidence_dir: Path = Path("evidence")
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("bot_token")
    @classmethod
    def _is_a_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token is not None and not TOKEN.fullmatch(token.get_secret_value()):
            raise ValueError("a token from BotFather is digits, a colon, then letters and digits")
        return token

    @field_validator("owner_ids", mode="before")
    @classmethod
    def _split_ids(cls, ids: Any) -> Any:
        if not isinstance(ids, str):
            return ids
        if not re.fullmatch(r"[0-9,\s]+", ids):
            raise ValueError("must be numeric Telegram user ids, separated by commas")
        return ids.replace(",", " ").split()

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("must be a time zone such as Asia/Seoul") from None
        return name

    @field_validator("telegram_url", "webhook_url", "model_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url is not None and not _is_usable(url):
            raise ValueError("must be an address that begins with https:// or http://")
        return url and url.rstrip("/")

    @field_validator("telegram_url")
    @classmethod
    def _holds_no_token(cls, url: str) -> str:
        if re.search(r"/bot(\d+:|$)", urlsplit(url).path):
            raise ValueError("must end before /bot; the token belongs in KKINI_BOT_TOKEN")
        return url

    @field_validator("model_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key is not None and not re.fullmatch(r"[ -~]+", key.get_secret_value()):
            raise ValueError("must be ASCII, on one line")
        return key

    @field_validator("webhook_listen", "health_listen", mode="before")
    @classmethod
    def _split_address(cls, address: Any, info: ValidationInfo) -> Any:
        if not isinstance(address, str):
            return address
        if address.lower() == "off" and info.field_name == "health_listen":
            return None
        host, _, port = address.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise ValueError("must be a host and a port, such as 127.0.0.1:9464")
        return host.strip("[]") or "127.0.0.1", port

    @field_validator("quiet_hours", mode="before")
    @classmethod
    def _split_hours(cls, hours: Any) -> Any:
        if not isinstance(hours, str):
            return hours
        if not (found := re.fullmatch(rf"({_TIME})\s*[-~–]\s*({_TIME})", hours)):
            raise ValueError("must be two times, such as 22:00-07:00")
        return [end.zfill(5) for end in found.groups()]

    @field_validator("digest_time", mode="before")
    @classmethod
    def _is_a_time(cls, at: Any) -> Any:
        if isinstance(at, str) and not re.fullmatch(_TIME, at):
            raise ValueError("must be a time, such as 09:00")
        return at.zfill(5) if isinstance(at, str) else at

    @field_validator("log_level", "language", mode="before")
    @classmethod
    def _in_any_case(cls, word: str, info: ValidationInfo) -> str:
        return word.upper() if info.field_name == "log_level" else word.lower()

    @model_validator(mode="after")
    def _model_is_named(self) -> Self:
        if self.model_url and not self.model_name:
            raise ValueError("KKINI_MODEL_NAME: must be set when KKINI_MODEL_URL is")
        return self

    @classmethod
    def only(cls, **values: Any) -> Self:
        """These values and the defaults. Neither the environment nor `.env` is read."""
        settings = cls.__new__(cls)
        BaseModel.__init__(settings, **values)
        return settings

    @property
    def folder(self) -> Folder:
        return Folder(self.data_dir.expanduser())

    @property
    def secrets(self) -> list[str]:
        return [secret.get_secret_value() for secret in (self.bot_token, self.model_key) if secret]

    def policy(self, build: str = Policy.build) -> Policy:
        same = Policy.__dataclass_fields__.keys() & type(self).model_fields.keys()
        values = {name: getattr(self, name) for name in same}
        return Policy(build=build, has_model=self.model_url is not None, **values)


def _is_usable(url: str) -> bool:
    try:
        parts = urlsplit(url)
        plain = url.isprintable() and " " not in url
        return (
            plain and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        )
    except ValueError:  # its message would quote the address
        return False


def misspelt_settings() -> list[str]:
    """A line for each name that begins like a setting and is none, and so does nothing."""
    known = [name.upper() for name in Settings.model_fields]
    given = {name.upper() for name in (*os.environ, *DotEnvSettingsSource(Settings).env_vars)}
    names = {name.removeprefix("KKINI_") for name in given if re.fullmatch(r"KKINI_\w+", name)}
    return [
        f"KKINI_{name}: is no setting, and does nothing."
        + "".join(f" Did you mean KKINI_{near}?" for near in get_close_matches(name, known, 1))
        for name in sorted(names.difference(known))
    ]


def load_settings(**given: Any) -> Settings:
    """A wrong setting is named, but its value is not shown: it may be a secret."""
    try:
        return Settings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        name = f"KKINI_{str(first['loc'][0]).upper()}: " if first["loc"] else ""
        raise CannotRun(name + first["msg"].removeprefix("Value error, ")) from None
    except (OSError, UnicodeError) as error:
        raise CannotRun(f".env cannot be read as UTF-8 text ({type(error).__name__})") from None
