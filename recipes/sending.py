"""What a step sends, in plain words: the decisions of teaching, for the user to check."""

from .evidence import StepEvidence
from .steps import Step

MAX_NAMED = 3


def describe_sending(step: Step, shown: StepEvidence | None) -> str:
    """Empty for a step that only loads pages."""
    sent = [one for one in (shown.requests if shown else []) if one.method != "GET" or one.purpose == "write"]

    def named(*purposes: str) -> str:
        found = list(dict.fromkeys(one.signature for one in sent if one.purpose in purposes and one.required))
        return ", ".join(found[:MAX_NAMED]) + ", …" * (len(found) > MAX_NAMED)

    if step.commit and shown and shown.proves_commit:
        return f"Saves with {named('write')}. Each run's request is compared with that before it leaves."
    if step.commit and shown and not named("write", "read", "draft"):
        return "Saves in the page only: it sent nothing."
    if step.commit:
        return "Saves. Its request is not known in full, so a changed button needs your word."
    if drafts := named("draft"):
        return f"Keeps a draft with {drafts}, which a rehearsal holds back."
    return f"Only reads, with {reads}." if (reads := named("read", "write")) else ""
