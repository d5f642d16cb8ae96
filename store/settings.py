"""Settings, each from the environment variable SHOWONCE_<NAME>."""

from pathlib import Path

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SHOWONCE_", env_ignore_empty=True)

    home: Path | None = None
    home_key: str | None = None  # encrypts its secrets and logins, in place of the user's own key
    model: str | None = None
    browser: str | None = None  # path or command of a Chrome, Edge or Chromium
    database_url: str | None = None
    runs_kept: str = "10000"
    queue_key: str | None = None  # seals what a shared database holds
    token: str | None = None  # of the console and the HTTP API; else a new one at each start
    notify: str | None = None  # Apprise addresses
    smtp_url: str | None = None
    mail_from: str | None = None
    slack_url: str | None = None  # of an incoming webhook
