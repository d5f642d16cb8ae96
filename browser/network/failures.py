"""Chrome's codes for a request that failed, in words."""

import re

_CODE = re.compile(r"(?:net::)?ERR_[A-Z0-9_]+")
_TRUST_IT = "if it is your own, trust it in Settings or with `showonce network trust`"
# By a part of the code; the first that fits.
_WORDS = {
    "NAMENOTRESOLVED|NAMERESOLUTION": "no site has that name; check the address, and the VPN if it needs one",
    "INTERNETDISCONNECTED|NETWORKCHANGED": "the computer is not connected",
    "PROXYAUTH|INVALIDAUTHCREDENTIALS": "the user and password were missing or refused",
    "PROXY|TUNNEL|SOCKS|PAC": "no connection could be made, by itself or through the proxy",
    "CLIENTAUTH|CLIENTCERT": "the site wants a client certificate; give one in Settings, under Network",
    "CERTDATE": "its certificate has expired, or the computer's clock is wrong",
    "CERTCOMMONNAME": f"its certificate is for another name; {_TRUST_IT}",
    "CERT": f"its certificate is not trusted; {_TRUST_IT}",
    "SSL": "no secure connection could be made",
    "REFUSED": "nothing answers at that address",
    "UNREACHABLE": "that address cannot be reached from here",
    "TIMEDOUT": "the site did not answer in time",
    "REDIRECTS": "the site redirects in a circle",
    "BLOCKED|UNSAFEPORT|ACCESSDENIED": "the browser or its administrator blocks it",
    "RESPONSECODE": "the site answered with an error",
    "ABORTED": "it was cancelled",
    "RESET|CLOSED|EMPTYRESPONSE|INCOMPLETE|LENGTHMISMATCH|FAILED": "the connection broke off",
}


def failure_in_words(failure: str) -> str:
    """Of a request, the DevTools protocol or Playwright."""
    if re.search(r"Timeout \d+ms exceeded", failure):
        return _WORDS["TIMEDOUT"]
    code = found[0] if (found := _CODE.search(failure)) else failure
    if not (found or re.fullmatch("(?:[A-Z][a-z]+)+", code)):
        return failure.removeprefix("Page.goto: ").partition(" at http")[0]
    letters = code.upper().replace("_", "")
    return next(
        (words for parts, words in _WORDS.items() if re.search(parts, letters)), "the connection failed"
    )
