"""A mail reaches its workflow whole, or not at all."""

from base64 import b64encode
from email.message import EmailMessage
from urllib.parse import quote

import pytest
from showonce.workflows.mail.parsing import TooMuch, read_mail

OUTLOOK = b"""From: =?iso-8859-1?Q?M=FCller=2C_J=FCrgen?= <j@example.de>
To: undisclosed-recipients:;, "Orders" <orders@example.com>
Subject: =?utf-8?B?QmVzdGVsbHVuZyDigqw=?=
 Nr. 7
Message-ID: <>
Date: yesterday
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/related; boundary=inner

--inner
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<head><style>p {margin: 0}</style></head><![if !supportLists]><p>Gr=FC=DFe &amp;
 Dank</p><![endif]><table><tr><td><p>A-1</p></td><td><p>2</p></td></tr><tr><td>B</td><td>3</td></tr></table>
--inner
Content-Type: image/png; name=image001.png
Content-ID: <logo>

logo
--inner--
--outer
Content-Type: application/octet-stream; name="=?utf-8?Q?Gr=C3=B6=C3=9Fe.csv?="

one
--outer
Content-Type: message/rfc822

Content-Type: multipart/mixed; boundary=forwarded

--forwarded
Content-Type: text/csv
Content-Disposition: attachment; filename*=utf-8''C%3A%5CUsers%5CGr%C3%B6%C3%9Fe.csv

two
--forwarded--
--outer--
"""


def test_mail_is_read_as_people_send_it():
    letter = read_mail(OUTLOOK)
    assert letter.fields == {
        "from": "j@example.de",
        "name": "Müller, Jürgen",
        "to": "orders@example.com",
        "subject": "Bestellung € Nr. 7",
        "date": "",
        "text": "Grüße & Dank\nA-1\t2\nB\t3\n\n---------- Forwarded message ----------",
    }
    assert letter.attachments == {"Größe.csv": b"one", "Größe (2).csv": b"two"}
    raw = read_mail(
        "Subject: Grüße\nContent-Type: text/plain; charset=none; format=flowed\n\n5 € \neach".encode()
    )
    assert (raw.fields["subject"], raw.fields["text"], raw.fields["from"]) == ("Grüße", "5 € each", "")


def multipart(kind, *parts):
    body = "".join(f"--{kind}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary={kind}\n\n{body}--{kind}--"


PDF = "Content-Type: application/pdf\nContent-Disposition: inline; filename=a.pdf\n\nfile"


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_the_text_on_both_sides_of_an_attachment_is_read(kind):
    around = multipart(
        "mixed", f"Content-Type: text/{kind}\n\nBefore", PDF, f"Content-Type: text/{kind}\n\nAfter"
    )
    for mail in (around, multipart("alternative", "Content-Type: text/plain\n\n ", around)):
        letter = read_mail(mail.encode())
        assert (letter.fields["text"], letter.attachments) == ("Before\n\nAfter", {"a.pdf": b"file"})


def test_a_forwarded_mail_is_part_of_the_text_and_is_read_once():
    inner, outer = EmailMessage(), EmailMessage()
    inner["From"], inner["Subject"], outer["From"] = "bob@example.net", "Größe", "ann@example.com"
    inner.set_content("Send 12.")
    inner.add_alternative("<p>Send 12.</p>", subtype="html")
    outer.set_content("See below.")
    outer.add_attachment(inner)
    outer.add_attachment("a file", filename="notes.txt")
    letter = read_mail(bytes(outer))
    assert letter.fields["text"] == (
        "See below.\n\n---------- Forwarded message ----------\n"
        "From: bob@example.net\nSubject: Größe\n\nSend 12."
    )
    assert (letter.fields["from"], list(letter.attachments)) == ("ann@example.com", ["notes.txt"])


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "5 € – Größe"),
        ("gb2312", "gb18030", "朱镕基 𠀀"),
        ("Shift_JIS", "cp932", "① 髙橋"),
        ("windows-874", "cp874", "สวัสดี"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-2022-kr", "iso2022_kr", "안녕"),
    ],
)
def test_a_charset_means_what_senders_mean_by_it_in_text_subject_and_file_name(label, codec, text):
    data = text.encode(codec)
    coded = b64encode(data).decode()
    body = f"Content-Type: text/plain; charset={label}\nContent-Transfer-Encoding: base64\n\n{coded}"
    file = f"Content-Disposition: attachment; filename*={label}''{quote(data)}.txt\n\nfile"
    headers = f"From: =?{label}?B?{coded}?= <a@example.com>\nSubject: =?{label}?B?{coded}?=\n"
    letter = read_mail((headers + multipart("mixed", body, file)).encode())
    assert [letter.fields[name] for name in ("text", "subject", "name")] == [text] * 3
    assert list(letter.attachments) == [f"{text}.txt"]


def test_nothing_is_cut():
    with pytest.raises(TooMuch, match="200,000 characters"):
        read_mail(b"\n" + b"word " * 50_000)
    with pytest.raises(TooMuch, match="100 attachments"):
        read_mail(multipart("mixed", *[PDF] * 101).encode())
