"""The server's settings. The command line beats `DRUIDE_*` variables, which beat the file."""

import difflib
import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import platformdirs
from pydantic import BaseModel, Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from druide.errors import DruideError
from druide.streams.urls import is_loopback
from druide.validation import explain
from druide.wire.cameras import CameraSpec
from druide.wire.streams import StreamSpec

WORKER_SETTINGS = {"log_level", "log_format", "models_dir", "provider"}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DRUIDE_", env_ignore_empty=True, hide_input_in_errors=True
    )

    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8000, ge=0, le=65535)
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("druide"))
    models_dir: Path | None = None
    provider: Literal["cpu", "cuda", "openvino"] = "cpu"
    workers: int | None = Field(None, ge=1, le=256)
    worker_timeout: float = Field(8, ge=1)
    ray: str | None = None
    demo: bool = False

    token: SecretStr | None = None
    public_url: HttpUrl | None = None
    allowed_origins: Annotated[list[HttpUrl], NoDecode] = []

    max_streams: int = Field(64, ge=1)
    max_sockets: int = Field(256, ge=1)
    max_uploads: int = Field(64, ge=1)

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["plain", "json"] = "plain"

    streams: list[StreamSpec] = []
    cameras: list[CameraSpec] = []
    visca_reply_port: int = Field(52381, ge=0, le=65535)

    @field_validator("allowed_origins", mode="before")
    @classmethod
    def _split_commas(cls, origins: object) -> object:
        return origins.replace(",", " ").split() if isinstance(origins, str) else origins

    @field_validator("log_level", "log_format", "provider", mode="before")
    @classmethod
    def _ignore_case(cls, word: object) -> object:
        return word.strip().lower() if isinstance(word, str) else word

    @field_validator("token")
    @classmethod
    def _fit_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        if token is None:
            return None
        text = token.get_secret_value().strip()
        if not (text and text.isascii() and text.isprintable()):
            raise ValueError("use ASCII letters, digits and punctuation")
        return SecretStr(text)

    @field_validator("data_dir", "models_dir")
    @classmethod
    def _expand_home(cls, folder: Path | None) -> Path | None:
        return folder and folder.expanduser()

    @property
    def profiles_dir(self) -> Path:
        return self.data_dir / "profiles"

    @property
    def needs_token(self) -> bool:
        return bool(self.token or self.public_url) or not is_loopback(self.host)

    def worker_environment(self) -> dict[str, str]:
        """The settings that workers read."""
        values = self.model_dump(include=WORKER_SETTINGS, exclude_none=True)
        return {f"DRUIDE_{name.upper()}": str(value) for name, value in values.items()}


def load_settings(
    config: Path | None = None, more_streams: Sequence[dict[str, str]] = (), **options: Any
) -> Settings:
    """The rest comes from the command line, where None means that an option was not given."""
    in_file = _read_config(config) if config else {}
    values = {
        key: value for key, value in in_file.items() if not os.environ.get(f"DRUIDE_{key.upper()}")
    }
    values |= {key: value for key, value in options.items() if value is not None}
    try:
        settings = Settings(**values)
        settings.streams += [StreamSpec.model_validate(stream) for stream in more_streams]
    except ValidationError as error:
        raise DruideError(f"A setting is wrong. {explain(error.errors())}") from None
    except SettingsError as error:
        raise DruideError(f"A DRUIDE_ variable that holds a list must be JSON: {error}.") from None
    return settings


def _read_config(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise DruideError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise DruideError(f"{path} is not in the UTF-8 encoding. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise DruideError(f"{path} is not valid TOML: {error}.") from None
    _check_keys(values, Settings, path)
    _anchor_paths(values, path.parent)
    return values


def _check_keys(
    values: Any, model: type[BaseModel], path: Path, within: Sequence[str] = ()
) -> None:
    if isinstance(values, list):
        for entry in values:
            _check_keys(entry, model, path, within)
    if not isinstance(values, dict):
        return
    fields = {field.alias or name: field.annotation for name, field in model.model_fields.items()}
    for key, value in values.items():
        if key not in fields and within and key in Settings.model_fields:
            raise DruideError(f"{path}: move '{key}' above the first [[heading]] of the file.")
        if key not in fields:
            (nearest,) = difflib.get_close_matches(key.lower(), fields, n=1, cutoff=0)
            name = ".".join([*within, key])
            raise DruideError(f"{path}: there is no setting '{name}'. Did you mean '{nearest}'?")
        for inner in (fields[key], *get_args(fields[key])):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                if isinstance(value, dict) and model is Settings:
                    raise DruideError(f"{path}: head each of the {key} with [[{key}]].")
                _check_keys(value, inner, path, [*within, key])


def _anchor_paths(values: dict[str, Any], folder: Path) -> None:
    """Paths in the file are relative to it, wherever the server is started from."""
    places = [(values, "data_dir"), (values, "models_dir")]
    if isinstance(streams := values.get("streams"), list):
        places += [(stream, "url") for stream in streams if isinstance(stream, dict)]
    for table, key in places:
        if isinstance(value := table.get(key), str) and "://" not in value:
            table[key] = str(folder / Path(value).expanduser())
