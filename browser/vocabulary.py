"""The words of web interfaces, shared with the in-page code through `vocabulary.json`."""

import json
import re
from functools import cache
from importlib.resources import files

VOCABULARY_JSON = files("showonce.browser").joinpath("vocabulary.json").read_text(encoding="utf-8")

_REFUSAL = re.compile(
    r"\b(errors?|fail(s|ed|ure)?|invalid|cannot|can[’']t|could ?n[o’']t|unable|denied|refused|rejected|"
    r"forbidden|not (be |been |yet )?(saved|allowed|valid|found|sent|\w+ed|enough|possible)|is required|must|"
    r"already (exists?|taken|in use)|too (long|short|many|large|low|high)|wrong|incorrect|try again|"
    r"is (in use|taken)|nothing (was )?\w+ed|(?<![\d.,])0 (\w+ ){0,3}(added|saved|updated|changed|deleted)|"
    r"insufficient|sorry|please (correct|enter|select|choose|fix)|fehler\w*|ungültig|erreur|échec)\b|"
    r"失败|错误|失敗|エラー",
    re.IGNORECASE,
)
_SUCCESS = re.compile(
    r"\b(success\w*|saved|created|added|updated|changed|deleted|removed|sent|submitted|published|renamed|"
    r"uploaded|completed?|done|thank(s| you)|confirmed|approved|placed|booked|paid|moved|copied|archived|"
    r"closed|reopened|resolved|assigned|"
    r"stored|received|recorded|erfolgreich|gespeichert|succès|enregistré\w*|guardad[oa]|éxito)\b|"
    r"成功|已保存|しました",
    re.IGNORECASE,
)
_NOT_YET = re.compile(r"\b(will be|to be|being|unsaved|last (saved|updated|changed)|are you sure)\b|\?", re.I)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def sounds_like_refusal(text: str) -> bool:
    return bool(_REFUSAL.search(re.sub(r"(?i)\b(no|0|without) (errors?|failed|failures)", "", text)))


def sounds_like_success(text: str) -> bool:
    return bool(_SUCCESS.search(text)) and not sounds_like_refusal(text) and not _NOT_YET.search(text)


def actions_in(label: str) -> set[str]:
    """What a control with this label does: save, delete, search..."""
    padded = f" {' '.join(words_of(label)) or label.strip()} "
    return {action for term, action in _action_terms().items() if term in padded}


def names_a_write(label: str) -> bool:
    return not actions_in(label).isdisjoint(json.loads(VOCABULARY_JSON)["writes"])


@cache
def _action_terms() -> dict[str, str]:
    actions: dict[str, str] = json.loads(VOCABULARY_JSON)["actions"]
    return {f" {term} ": action for action, terms in actions.items() for term in terms.split(", ")}
