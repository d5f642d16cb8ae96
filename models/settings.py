"""The settings that only models need."""

from pydantic import PositiveFloat, PositiveInt, ValidationError

from ..recipes.errors import InputError
from ..store.settings import Settings


class ModelSettings(Settings):
    model_timeout: PositiveFloat | None = None  # seconds for one reply
    model_context: PositiveInt | None = None  # tokens that a served model reads at once
    model_images: bool = False  # the model takes pictures
    model_threads: PositiveInt | None = None  # of the embedded model
    model_idle: PositiveFloat | None = None  # seconds that the embedded model stays loaded unused
    speech_model: str = "local"  # or a transcription model's name at OPENAI_BASE_URL


def read_settings() -> ModelSettings:
    try:
        return ModelSettings()
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"SHOWONCE_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
