"""Whether a mail is from whom it says, by what the receiving server found (RFC 8601).

A sender can write any header, but only beneath those of the server that receives the mail. So what counts is
the uppermost `Authentication-Results`, and only if it bears that server's name.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from email.message import Message

_VERDICTS = {"dmarc", "dkim", "spf", "auth"}
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\\.|.', re.S)
_PAIR = re.compile(r'([\w./-]+) *= *((?:"(?:\\.|[^"\\])*"|[^\s"])*)')


@dataclass(frozen=True)
class _Result:
    method: str
    outcome: str
    properties: dict[str, str]

    def domain(self, *names: str) -> str:
        value = next(filter(None, map(self.properties.get, names)), "")
        return value.rpartition("@")[2].strip('"')


def doubt_about(sender: str, headers: Message, checker: str) -> str | None:
    """Why the server named `checker` does not vouch for the address. None if it does."""
    results, sender = _verdicts(headers, checker), sender.lower()
    if not results:
        return f"{checker} did not check who sent it"
    has_failed = any(one.method == "dmarc" and one.outcome == "fail" for one in results)
    if not has_failed and any(one.outcome == "pass" and _is_about(one, sender) for one in results):
        return None
    found = ", ".join(dict.fromkeys(f"{one.method}={one.outcome[:20]}" for one in results))
    return f"{checker} found no proof that it is from there ({found})"


def usual_checker(latest: Sequence[Message]) -> str | None:
    """The name under which the server checks mail: the one that is uppermost in most of these."""
    names = [next((name for name, _ in _headers(one)), "") for one in latest]
    domains = [name.partition(".")[2] if name.count(".") > 1 else name for name in names]
    for domain, count in Counter(filter(None, domains)).most_common(1):
        if count > len(latest) / 2:
            machines = {name for name, its in zip(names, domains, strict=True) if its == domain}
            return machines.pop() if len(machines) == 1 else domain  # some providers name each machine
    return None


def _is_about(result: _Result, sender: str) -> bool:
    """A pass proves only the domain that was checked, which anyone can have for a domain of their own."""
    domain = sender.rpartition("@")[2]
    match result.method:
        case "dmarc":
            return result.domain("header.from") == domain
        case "auth":
            return result.properties.get("smtp.auth") == sender
    proven = (
        result.domain("header.d", "header.i") if result.method == "dkim" else result.domain("smtp.mailfrom")
    )
    return "." in proven and (_is_within(domain, proven) or _is_within(proven, domain))


def _is_within(name: str, domain: str) -> bool:
    return name == domain or name.endswith(f".{domain}")


def _verdicts(headers: Message, checker: str) -> list[_Result]:
    """Of the first header that has any: some servers put others above it, but one beneath may be forged."""
    for name, results in _headers(headers):
        if not _is_within(name, checker):
            break
        if verdicts := [one for one in results if one.method in _VERDICTS]:
            return verdicts
        if not results:
            break  # it says "none"
    return []


def _headers(headers: Message) -> Iterator[tuple[str, list[_Result]]]:
    """From the top, each with its server's name. One that cannot be read has none."""
    for header, value in headers.raw_items():
        if header.lower() == "authentication-results":
            first, *clauses = _clauses(" ".join(str(value).lower().split())) or [""]
            name = re.fullmatch(r' *"?([\w.-]+)"?(?: +\d+)? *', first)
            pairs = filter(None, map(_PAIR.findall, clauses))
            results = [
                _Result(method.partition("/")[0], outcome, dict(rest)) for (method, outcome), *rest in pairs
            ]
            yield name[1] if name else "", results


def _clauses(value: str) -> list[str]:
    """Without comments. Servers quote the sender's own text in those, so quotes count there too."""
    clauses, depth = [""], 0
    for token in _TOKEN.findall(value):
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth < 0 or token == '"':
            return []
        if token == ";" and not depth:
            clauses.append("")
        else:
            clauses[-1] += " " if depth or token == ")" else token
    return [] if depth else clauses
