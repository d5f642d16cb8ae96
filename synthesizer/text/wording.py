"""What its wording says about a request, whichever recipe it is for. Pure functions over text."""

import re
from collections.abc import Iterable

from ...recipes.recipe import Recipe
from ...recipes.steps import Open, walk
from ...recipes.template import pieces

Span = tuple[int, int]
BLANK = "\0"

_QUOTED = re.compile(
    r"""(?<!\w)(?:"[^"]*"|'[^']*')(?!\w)|“[^“”]*”|‘[^‘’]*’(?!\w)|«[^«»]*»|「(?:[^「」]|「[^「」]*」)*」"""
)
_POLITE_START = re.compile(
    r"(?:(?:please|pls|plz|kindly|hey|hi|hello|ok|okay|now|just|go ahead and"
    r"|(?:can|could|would|will) (?:you|u)"
    r"|i(?:['’]d| would) like(?: you)? to|i (?:want|need)(?: you)? to)[,!]? )*"
    r"(?:请问|请你?|麻烦你?|能不能|可不可以|[能可]以?(?=帮))?(?:帮我|帮忙)?",
    re.I,
)
_POLITE_END = re.compile(
    r"(?:,? (?:please|pls|plz|for me)|[,.!?] (?:thanks|thank you|thx)|[ .!?。！？，]|谢谢|好吗|可以吗|吧"
    r"|(?<=て)(?:ください|下さい|くれますか|もらえますか|もらえませんか)|お願いします)$",
    re.I,
)
NEGATION = re.compile(
    r"\b(?:not|never|dont|cannot|no longer|no need|\w+n['’]t)\b"
    r"|不[要用需想能必可许准该应删改加发取订再]|(?<![特类级性分区识告个])别|[请切]勿|无需|没有|禁止"
    r"|ないで|なくて|ない$|ません(?!か)|ずに|(?<=[るす])な$|やめて",
    re.I,
)
_CONDITION = re.compile(
    r"\b(?:if|unless|except|until|whenever|when|once|as long as)\b(?! possible| more| again)"
    r"|如果|要是|假如|的话|除非|(?<![删移解清])除了|もし|なら|たら|場合|以外",
    re.I,
)
QUESTION = re.compile(
    r"(?:how|what|who|why|where|which|when|is|are|was|were|did|does|has"
    r"|have(?= (?:i|we|you|they|there|any)\b|.* (?:been|\w+ed)\b)"
    r"|(?:should|shall|do|can|could|may) (?:i|we))\b"
    r"|.*(?:了吗|了没|怎么|如何|为什么|是否|多少|したか|ましたか|方法|どうやって|いくら)",
    re.I,
)
MAY_I = re.compile(r"(?:can|could|may) (?:i|we) (?:please )?", re.I)
_FORBIDDING = re.compile(r"(?:do not|don['’]?t|never|no need to)\b|.*(?:不要|不用|ないで)", re.I)
# Verbs that take something back. Within a group, any word stands for the others.
_CANCELLING = frozenset({"cancel", "abort", "revoke", "withdraw", "stop", "undo", "revert", "restore"})
_DELETING = frozenset({"delete", "remove", "erase", "discard", "trash"})
_REVERSING = frozenset(
    {"unpublish", "unsubscribe", "unassign", "deactivate", "disable", "uninstall", "unlink"}
)
_UN_VERB = re.compile(r"(?:un|de|dis)(\w{3,})")
VERBS = frozenset(
    "add approve archive assign book buy cancel change close copy create deactivate delete disable download "  # noqa: SIM905
    "drop edit email enable erase export give invite make mark move notify open order pay print publish put "
    "refund reject remove rename reset run save send set submit tell undo unpublish update upload".split()
)
_JOINER = re.compile(
    r"(?:\b(?:and|then|also|but|plus|or)\b|[;,.&]) (?=(?:(?:then|also|please) )*(\w+))", re.I
)
_SEQUEL = re.compile(
    r"\b(?:and|,) (?:then|also)\b|\bafter that\b|\bafterwards\b|; "
    r"|然后|并且|接着|之后|[，；。]|そして|それから|してから|[てし]、",
    re.I,
)


def tidy(request: str) -> str:
    """The request with single spaces, except between quotes, and without polite words at its start."""
    parts, position = [], 0
    for start, end in quoted_spans(request):
        parts += [re.sub(r"\s+", " ", request[position:start]), request[start:end]]
        position = end
    text = "".join([*parts, re.sub(r"\s+", " ", request[position:])]).strip()
    return _POLITE_START.sub("", text, count=1)


def without_ending(text: str) -> str:
    """Without final punctuation and polite words."""
    end = len(text)
    while ending := _POLITE_END.search(text, max(0, end - len(", thank you")), end):
        end = ending.start()
    return text[:end]


def quoted_spans(text: str) -> list[Span]:
    return [found.span() for found in _QUOTED.finditer(text)]


def is_quoted(text: str) -> bool:
    return _QUOTED.fullmatch(text) is not None


def unquoted(text: str) -> str:
    return text[1:-1] if is_quoted(text) else text


def whole_words(text: str) -> str:
    """A pattern for the text, but not within a longer word or address of a script with spaces."""
    body, letter = r"\s+".join(map(re.escape, text.split())), r"[^\W\u2e80-\u9fff]"
    before = rf"(?<!{letter})(?<!\w[.@/-])" if not re.match(r"[\u2e80-\u9fff]", text) else ""
    after = rf"(?!{letter}|[.@/-]\w)" if not re.match(r"[\u2e80-\u9fff]", text[-1:]) else ""
    return before + body + after


def blank(text: str, spans: Iterable[Span]) -> str:
    """The text with the spans made meaningless. Positions stay as they were."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = BLANK * (end - start)
    return "".join(letters)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def fixed_text(example: str) -> str:
    return " ".join(piece for piece in pieces(example) if isinstance(piece, str))


def own_text(recipe: Recipe) -> str:
    """What the recipe itself says it does."""
    return " . ".join([recipe.name, recipe.description or "", *map(fixed_text, recipe.examples)])


def verbs_of(recipes: Iterable[Recipe]) -> frozenset[str]:
    """Common verbs, and those that the library's examples begin with."""
    starts = (re.match(r"\w+", tidy(example)) for recipe in recipes for example in recipe.examples)
    return VERBS | {start[0].casefold() for start in starts if start} - {"the", "a", "an", "i", "my", "we"}


def later_verbs(text: str, verbs: frozenset[str]) -> list[str]:
    """Verbs that begin a further clause: `delete` in "set it to 5 and delete the mug"."""
    found = [joint[1].casefold() for joint in _JOINER.finditer(text) if joint[1].casefold() in verbs]
    return found or ["then"] * bool(_SEQUEL.search(text))


def only_reads(recipe: Recipe) -> bool:
    """A click with no commit and nothing read may still change something that the recorder could not see."""
    steps = list(walk(recipe.steps))
    looks = any(step.outputs() for step in steps) or all(isinstance(step, Open) for step in steps)
    return looks and not recipe.commits


def objection(rest: str, recipe: Recipe) -> str | None:
    """Why the recipe must not run, going by what is left of the request without its values."""
    own = own_text(recipe)
    own_words, said = set(words(own)), words(rest)
    # A question may well hold a "not" or a "when": "when does it ship", "why was it not paid".
    if only_reads(recipe) and not _FORBIDDING.match(rest):
        return None
    for pattern, reason in ((NEGATION, "says not to"), (_CONDITION, "has a condition")):
        found = [
            word[0]
            for word in pattern.finditer(without_ending(rest))
            if not (set(words(word[0])) <= own_words if word[0].isascii() else word[0] in own)
        ]
        if found:
            return f'it {reason} ("{found[0]}")'
    if QUESTION.match(rest) and said[0] not in own_words:
        return "it is a question, and the recipe changes something"
    word = next((word for word in said if word not in own_words and _takes_back(word, said, own_words)), None)
    return f'it says "{word}"' if word else None


def _takes_back(word: str, said: list[str], own_words: set[str]) -> bool:
    """ "Remove" may mean a recipe that deletes or cancels; "cancel" never means one that deletes."""
    if word in _DELETING:
        return not own_words & (_DELETING | _CANCELLING | _REVERSING)
    if word in _CANCELLING:
        stems = {verb[:5] for verb in own_words & (_CANCELLING | _REVERSING)}
        return not stems or any(other[:5] in stems for other in said)  # "undo the cancellation"
    verb = _UN_VERB.fullmatch(word)
    return verb is not None and verb[1] in own_words
