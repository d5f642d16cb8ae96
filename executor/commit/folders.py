"""A record's address may begin with the folder that it is in, as in a tree of pages or files."""

from urllib.parse import urlsplit

from ...browser.network.request import endpoint_of
from ...recipes.evidence import RecordedRequest, StepEvidence


def in_folder_of(shown: StepEvidence, address: str) -> StepEvidence:
    """What the demonstration would have sent, had its record been in the folder of that address."""
    then, now = (urlsplit(one).path.rstrip("/").split("/") for one in (shown.page or "", address))
    at = next((at for write in shown.writes if (at := _place_of_record(write, then))), None)
    if at is None:
        return shown
    after = len(then) - at  # the record's own segment, and the name of its view
    old, new = (endpoint_of("/".join(one[:-after])) for one in (then, now))
    if old == new or len(now) <= after or then[at + 1 :] != now[len(now) - after + 1 :]:
        return shown
    moved = shown.model_copy(deep=True, update={"page": address})
    for write in moved.writes:
        if _place_of_record(write, then):
            write.endpoint = _rebased(write.endpoint, old, new)
            write.redirect = write.redirect and _rebased(write.redirect, old, new)
            for field in write.fields or []:
                if field.name.startswith("/") and int(field.name[1:]) >= at:
                    field.name = f"/{int(field.name[1:]) + len(now) - len(then)}"
    return moved


def _place_of_record(write: RecordedRequest, page: list[str]) -> int | None:
    """In the request's path, if all before it is as in the page's own address."""
    path = write.endpoint.partition(" ")[0].split("/")
    places = [
        int(one.name[1:])
        for one in write.fields or []
        if one.name.startswith("/") and any(not origin.is_entry for origin in one.origins)
    ]
    at = min(places, default=0)
    return at if 1 < at < len(page) and path[:at] == page[:at] else None


def _rebased(endpoint: str, old: str, new: str) -> str:
    is_inside = f"{endpoint}/".startswith(f"{old}/")
    return (new.rstrip("/") + endpoint.removeprefix(old) or "/") if is_inside else endpoint
