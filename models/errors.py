"""What can go wrong with a model, in words for the user."""

from ..recipes.errors import ShowonceError

HOW_TO_GET_ONE = (
    "Run `showonce model install` for a local model, or set SHOWONCE_MODEL to the name of a model "
    "at OPENAI_BASE_URL (and OPENAI_API_KEY if it needs a key)."
)


class ModelError(ShowonceError):
    """The model could not be reached, or gave no usable reply."""


class NoModel(ModelError):
    """No model is set up. The message says how to get one."""


class CutOff(ModelError):
    """The reply ran past its limit."""


class TooLong(ModelError):
    """The question does not fit the model's context."""
