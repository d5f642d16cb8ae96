"""The home folder and what lives in it."""

from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from ..recipes.addresses import fixed_credentials, split_credentials
from ..recipes.errors import InputError, ShowonceError
from ..recipes.recipe import Recipe
from .library import Library
from .library_cache import forget_parsed
from .logins import Logins
from .operations import Operations
from .secrecy.cipher import Cipher
from .secrecy.outgoing import Outgoing, OutgoingFile
from .secrets import Secrets
from .settings import Settings

if TYPE_CHECKING:  # SQLAlchemy is slow to import, and many commands never need it
    from .database import Database
    from .history import History
    from .jobs import Jobs
    from .ledger import Ledger
    from .repairs import Repairs
    from .trash import Trash

OUTGOING = "outgoing.key"
KEY_FILES = ("queue.key", "workflows/*/webhook.key")


class Home:
    def __init__(self, path: str | Path | None = None) -> None:
        self.settings = Settings()
        chosen = path or self.settings.home or user_data_path("showonce", appauthor=False)
        self.path = Path(chosen).expanduser().resolve()
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.path} cannot be the home folder: {error.strerror}.") from None

    @cached_property
    def library(self) -> Library:
        return Library(self._folder("recipes"))

    @cached_property
    def cipher(self) -> Cipher:
        """Its first use encrypts all that an earlier release left in clear."""
        cipher = Cipher(self.path, self.settings.home_key)
        encryptions = [
            Secrets(self.path / "secrets.json", cipher).encrypt_clear,
            Logins(self.path / "logins", cipher).encrypt_clear,
            *(partial(cipher.encrypt_file, file) for files in KEY_FILES for file in self.path.glob(files)),
        ]
        for encrypt in encryptions:
            with suppress(ShowonceError, OSError):  # they still open, and `showonce doctor` says why
                encrypt()
        return cipher

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(self.path / "secrets.json", self.cipher)

    @cached_property
    def operations(self) -> Operations:
        return Operations(self.path / "operations.json")

    @cached_property
    def logins(self) -> Logins:
        return Logins(self._folder("logins"), self.cipher)

    @property
    def outgoing_file(self) -> OutgoingFile:
        return OutgoingFile(self.path / OUTGOING, self.cipher)

    @property
    def outgoing(self) -> Outgoing:
        """Read each time, so that a worker follows a change."""
        given = self.settings.model_dump(include=set(Outgoing.model_fields), exclude_none=True)
        stored = self.outgoing_file.read() if (self.path / OUTGOING).exists() else Outgoing()
        return stored.model_copy(update=given)

    @property
    def may_notify(self) -> bool:
        """Without asking for the key, which a transaction cannot wait for."""
        return bool(self.settings.notify) or (self.path / OUTGOING).exists()

    @cached_property
    def trash(self) -> "Trash":
        from .trash import Trash

        return Trash(self._folder("trash"), self.library, self.repairs)

    @cached_property
    def database(self) -> "Database":
        from .sealing.adoption import require_sealed

        database = self.unchecked_database()
        if database.is_shared:
            try:
                with database.transaction() as connection:
                    require_sealed(connection, database.seal)
            except InputError:
                database.engine.dispose()
                raise
        return database

    def unchecked_database(self) -> "Database":
        """Also if it is shared and not yet sealed."""
        from .database import Database

        return Database(self.path / "showonce.db", self.settings.database_url, self.settings.queue_key)

    @cached_property
    def ledger(self) -> "Ledger":
        from .ledger import Ledger

        return Ledger(self.database)

    @cached_property
    def history(self) -> "History":
        from .history import History
        from .running import Running

        running = Running(self._folder("running"))
        return History(self.database, self._folder("runs"), self.settings.runs_kept, running)

    @cached_property
    def jobs(self) -> "Jobs":
        from .jobs import Jobs

        return Jobs(self.database, self._folder("jobs"))

    @cached_property
    def repairs(self) -> "Repairs":
        from .repairs import Repairs

        return Repairs(self.database)

    @property
    def drafts(self) -> Path:
        """Logs of demonstrations that are not yet recipes."""
        return self._folder("drafts")

    @property
    def models(self) -> Path:
        return self._folder("models")

    @property
    def fitted(self) -> Path:
        """The small models that are fitted on the recipes. Deleting them loses nothing."""
        return self._folder("fitted")

    def run_folder(self, run_id: str) -> Path:
        """Where a run keeps its pictures and downloads."""
        folder = self._folder("runs") / run_id
        folder.mkdir(exist_ok=True)
        return folder

    def recipe_to_run(self, name: str) -> Recipe:
        """A password in one of its addresses, as imported or written, first moves to the secret store."""
        recipe = self.library.load(name)
        addresses = [step.action for step in recipe.all_steps() if step.kind == "open"]
        found = set(filter(None, map(fixed_credentials, addresses)))
        if not found:
            return recipe
        from .secrecy.addresses import without_credentials

        passwords = {one.partition(":")[2] for one in found} - {""}
        takers = {False: self.secrets.take_from, True: lambda address: split_credentials(address)[0]}
        for earlier, take in takers.items():
            self.library.rewrite(
                name, partial(without_credentials, take_from=take), passwords, earlier=earlier
            )
        forget_parsed(self.library.root)
        return self.library.load(name)

    def close(self) -> None:
        """Let go of the database's connections. They open again on demand."""
        if "database" in vars(self):
            self.database.engine.dispose()

    def _folder(self, name: str) -> Path:
        # Private in itself, since the user may have named a home folder that others can read.
        folder = self.path / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder
