"""Which replies of a service are files."""

import json

import pytest

from .hotel import KEY, Reply, says

PNG = b"\x89PNG\r\n\x1a\n"
SHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def told(application, hotel, body, headers):
    hotel.play(
        says(cancel_room={"room": "7"}), Reply([body], headers=headers.items()), says("Done.")
    )
    application.run()
    return next(each["content"] for each in hotel.requests[2].messages if each["role"] == "tool")


@pytest.mark.parametrize(
    ("body", "kind", "disposition", "name", "media_type"),
    [
        (PNG, "image/jpeg", "", "file.png", "image/png"),
        (PNG, "", "", "file.png", "image/png"),
        (PNG, "binary/octet-stream", 'ATTACHMENT; FILENAME="../a b"', "a b", "image/png"),
        (b"PK\xff", f"{SHEET};charset=ISO-8859-1", "", "file.xlsx", SHEET),
        (
            b"\x01\xff",
            "application/x-a; charset=UTF-8",
            "inline; filename*=UTF-8''%EA%B9%80.a",
            "김.a",
            "application/x-a",
        ),
    ],
)
def test_a_binary_reply_is_a_file(application, hotel, body, kind, disposition, name, media_type):
    headers = {"content-type": kind, "content-disposition": disposition}
    file = json.loads(told(application, hotel, body, headers))
    assert (file["name"], file["media_type"], file["size"]) == (name, media_type, len(body))


@pytest.mark.parametrize(
    ("body", "kind", "text"),
    [
        (b'{"a": 1}', "application/octet-stream", '{"a":1}'),
        ("김,7".encode("euc-kr"), "application/vnd.ms-excel; charset=euc-kr", "김,7"),
        (b'["caf\xe9"]', "application/octet-stream", '["caf\ufffd"]'),
        (b"caf\xe9,1", "application/csv", "caf\ufffd,1"),
        (b"#EXTM3U", "audio/x-mpegurl", "#EXTM3U"),
        (b"caf\xe9", "", "caf\ufffd"),
        (PNG + KEY.encode(), "image/png", "The file in the reply holds a secret"),
    ],
)
def test_any_other_reply_is_text_or_a_fault(application, hotel, body, kind, text):
    assert text in told(application, hotel, body, {"content-type": kind})
