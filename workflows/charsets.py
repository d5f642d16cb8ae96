"""Text from bytes, by the name that a mail or a web server gives for their encoding."""

from contextlib import suppress


def codec_for(label: str) -> str:
    """Python's name for what the label means in practice (WHATWG Encoding): iso-8859-1 has a euro sign."""
    from webencodings import lookup

    encoding = lookup(label)
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return label  # browsers have dropped some, such as iso-2022-kr and utf-7, that mail still uses
    return "gb18030" if encoding.name == "gbk" else encoding.codec_info.name


def decoded(data: bytes, label: str | None) -> str:
    """Text that names no encoding, or an unknown one, is UTF-8 if it can be, and else Western."""
    if label and label.lower() not in ("us-ascii", "ascii"):
        with suppress(LookupError, ValueError):
            return data.decode(codec_for(label), errors="replace").removeprefix("\ufeff")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
