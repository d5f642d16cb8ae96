"""What a person may say about how a file is to be read."""

from pydantic import BaseModel, ConfigDict, Field


class ReadOptions(BaseModel):
    """Schedules hold it across upgrades, so fields are only ever added."""

    model_config = ConfigDict(extra="forbid")

    encoding: str | None = Field(
        default=None, description="Of a text file that is not Unicode: windows-1252."
    )
    columns: dict[str, str] = Field(
        default={}, description="By parameter, the column that holds it. An empty name says that none does."
    )
    cells: dict[int, dict[str, str]] = Field(default={}, description="By row and column, a cell's new text.")
    skip_bad_rows: bool = Field(default=False, description="Else one bad row refuses the file.")
