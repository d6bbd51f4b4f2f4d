"""Settings, from the environment or a `.env` file. `.env.example` explains each one."""

import re
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from compiler.catalogue import Language
from lifecycle.policy import Policy
from lifecycle.store.folder import Folder

TOKEN = re.compile(r"\d+:[A-Za-z0-9_-]+")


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
    owner_ids: Annotated[tuple[int, ...], NoDecode] = ()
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
        parts = urlsplit(url or "")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if url is not None and not usable:
            raise ValueError("must be an address that begins with https:// or http://")
        return url and url.rstrip("/")

    @field_validator("webhook_listen", "health_listen", mode="before")
    @classmethod
    def _split_address(cls, address: Any) -> Any:
        if not isinstance(address, str):
            return address
        if address == "off":
            return None
        host, _, port = address.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise ValueError("must be a host and a port, such as 127.0.0.1:9464")
        return host.strip("[]") or "127.0.0.1", port

    @field_validator("quiet_hours", mode="before")
    @classmethod
    def _split_hours(cls, hours: Any) -> Any:
        if isinstance(hours, str) and not re.fullmatch(r"\d\d:\d\d-\d\d:\d\d", hours):
            raise ValueError("must be two times, such as 22:00-07:00")
        return hours.split("-") if isinstance(hours, str) else hours

    @field_validator("log_level", mode="before")
    @classmethod
    def _upper(cls, level: str) -> str:
        return level.upper()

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


def load_settings() -> Settings:
    """A wrong setting is named, but its value is not shown: it may be a secret."""
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = f"KKINI_{str(first['loc'][0]).upper()}: " if first["loc"] else ""
        raise CannotRun(name + first["msg"].removeprefix("Value error, ")) from None
    except (OSError, UnicodeError) as error:
        raise CannotRun(f".env cannot be read as UTF-8 text ({type(error).__name__})") from None
