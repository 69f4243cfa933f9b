"""The charsets from before Unicode, as browsers read them: https://encoding.spec.whatwg.org/.

Python's codecs follow older editions of some, and are corrected here character by character.
"""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable
from functools import lru_cache

_CODECS = {"euc-kr": "cp949", "shift_jis": "cp932", "windows-874": "cp874"}
_CHARACTERS = {
    "gb18030": r"[\x81-\xfe][0-9]..|[\x81-\xfe].|[\x80-\xff]",
    "big5": r"[\x80-\xff].?",
    "euc-jp": r"\x8f..|[\x80-\xff].?",
    "koi8-u": r"[\x80-\xff]",
    "windows-1255": r"[\x80-\xff]",
}
_CHARACTERS_AT_ONCE = 20_000
# The bytes in hexadecimal and then their character, wherever the standard's index has another.
_CORRECTIONS = {
    "gb18030": (
        "80\u20ac 8135f437\ue7c7 a3a0\u3000 a6d9\ufe10 a6da\ufe12 a6db\ufe11 a6dc\ufe13"
        " a6dd\ufe14 a6de\ufe15 a6df\ufe16 a6ec\ufe17 a6ed\ufe18 a6f3\ufe19 a8bc\u1e3f"
        " fe59\u9fb4 fe61\u9fb5 fe66\u9fb6 fe67\u9fb7 fe6d\u9fb8 fe7e\u9fb9 fe90\u9fba"
        " fea0\u9fbb"
    ),
    "big5": (
        "877a㡵 877b𡵓 877c𣚞 877d𦀡 877e㻬 87a1𥣞 87a2㫵 87a3竼 87a4龗 87a5𤅡 87a6𨤍 87a7𣇪"
        " 87a8𠪊 87a9𣉞 87aa䌊 87ab蒄 87ac龖 87ad鐯 87ae䤰 87af蘓 87b0墖 87b1靊 87b2鈘 87b3秐"
        " 87b4稲 87b5晠 87b6権 87b7袝 87b8瑌 87b9篅 87ba枂 87bb稬 87bc剏 87bd遆 87be㓦 87bf珄"
        " 87c0𥶹 87c1瓆 87c2鿇 87c3垳 87c4䤯 87c5呌 87c6䄱 87c7𣚎 87c8堘 87c9穲 87ca𧭥 87cb讏"
        " 87cc䚮 87cd𦺈 87ce䆁 87cf𥶙 87d0箮 87d1𢒼 87d2鿈 87d3𢓁 87d4𢓉 87d5𢓌 87d6鿉 87d7蔄"
        " 87d8𣖻 87d9䂴 87da鿊 87db䓡 87dc𪷿 87dd拁 87de灮 87df鿋 8e69箸 8e6f簆 8e7e糎 8eab緒"
        " 8eb4縝 8ecd者 8ed0耨 8f57菁 8f69蒨 8f6e萏 8fcb覦 8fcc覩 8ffe起 906d都 907a銹 90dc靜"
        " 90f1響 91bf鼖 9244蔃 92af兙 92b0兛 92b1兝 92b2兞 92c8鍮 92d1瑹 9447浧 94ca禛 95d9邗"
        " 9644靝 96ed瀞 96fc嬨 9b76爁 9b78矗 9b7b纇 9bc6駖 9bde釔 9bec惞 9bf6澶 9c42輶 9c53侻"
        " 9c62營 9c68鄄 9c6b鷰 9c77菏 9cbc尐 9cbd秣 9cd0婧 9d57輋 9d5a筑 9dc4拐 9ea9恢 9eef痹"
        " 9efd汊 9f60鬮 9f66鼗 9fcb僭 9fd8弌 a063蠏 a077拎 a0d5瑨 a0df煢 a0e4牐 a3c0␀ a3c1␁"
        " a3c2␂ a3c3␃ a3c4␄ a3c5␅ a3c6␆ a3c7␇ a3c8␈ a3c9␉ a3ca␊ a3cb␋ a3cc␌ a3cd␍"
        " a3ce␎ a3cf␏ a3d0␐ a3d1␑ a3d2␒ a3d3␓ a3d4␔ a3d5␕ a3d6␖ a3d7␗ a3d8␘ a3d9␙"
        " a3da␚ a3db␛ a3dc␜ a3dd␝ a3de␞ a3df␟ a3e0␡ c6cf廴 c6d3无 c6d5癶 c6d7隶 c6de〃"
        " c6df仝 fa5f倩 fa66偽 fabd包 fac5卄 fad5卿 fb48嘅 fbb8婷 fbf3幵 fbf9廐 fc4f彘 fc6c悤"
        " fcb9撐 fce2晴 fcf1杞 fdb7沜 fdb8渝 fdbb港 fdf1煮 fe52猪 fe6f瑜 feaa瓩 fedd砉"
    ),
    "euc-jp": "8fa2b7\uff5e",
    "koi8-u": "ae\u045e be\u040e",
    "windows-1255": "ca\u05ba",
}
# What each mode of ISO-2022-JP may hold: ASCII, Roman, half-width katakana and JIS X 0208.
_SEVEN_BITS = re.compile(r"[\x00-\x0d\x10-\x7f]*")
_MODES = {
    "(B": _SEVEN_BITS,
    "(J": _SEVEN_BITS,
    "(I": re.compile(r"[!-_]*"),
    "$B": re.compile(r"[!-~]*"),
    "$@": re.compile(r"[!-~]*"),
}
_RUN = re.compile(r"\x1b(..)([^\x1b]*)|\x1b", re.DOTALL)
_ROMAN = {0x5C: 0xA5, 0x7E: 0x203E}
_KATAKANA = {byte: 0xFF40 + byte for byte in range(0x21, 0x60)}
_HIGH_BIT = {byte: 0x80 + byte for byte in range(0x80)}


async def decode_legacy(body: bytes, name: str) -> str:
    """Raises `UnicodeError` for bytes that the charset does not have."""
    if name == "iso-2022-jp":
        return await _decode_modes(body.decode("latin-1"))
    if name in _CHARACTERS:
        return await _decode_each(body.decode("latin-1"), name)
    return body.decode(_CODECS.get(name, name))


async def _decode_each(raw: str, name: str) -> str:
    """`raw` has one character for each byte. Other tasks get their turn on the way."""
    character, convert = _CHARACTERS[name], _converter(name)
    pieces = []
    for run in re.finditer(f"(?s)(?:{character}|.){{1,{_CHARACTERS_AT_ONCE}}}+", raw):
        pieces.append(re.sub(f"(?s){character}", lambda found: convert(found[0]), run[0]))
        await asyncio.sleep(0)
    return "".join(pieces)


@lru_cache
def _converter(name: str) -> Callable[[str], str]:
    corrections = {bytes.fromhex(each[:-1]): each[-1] for each in _CORRECTIONS[name].split(" ")}

    @lru_cache(maxsize=16_384)
    def convert(raw: str) -> str:
        encoded = raw.encode("latin-1")
        return corrections.get(encoded) or _by_codec(encoded, name)

    return convert


def _by_codec(encoded: bytes, name: str) -> str:
    if name == "big5":
        return encoded.decode("cp950" if b"\xa1" <= encoded < b"\xc6\xa1" else "big5hkscs")
    if name == "euc-jp" and len(encoded) == 2 and min(encoded) >= 0xA1 and max(encoded) < 0xFF:
        return _as_shift_jis(encoded)
    return encoded.decode(name)


def _as_shift_jis(encoded: bytes) -> str:
    """The two charsets share one index, which only `cp932` has whole."""
    lead, trail = divmod((encoded[0] - 0xA1) * 94 + encoded[1] - 0xA1, 188)
    pair = [lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)]
    return bytes(pair).decode("cp932")


async def _decode_modes(raw: str) -> str:
    """ISO-2022-JP starts as ASCII, and has no two escape sequences in a row."""
    raw = raw if raw.startswith("\x1b") else f"\x1b(B{raw}"
    pieces = []
    for number, run in enumerate(_RUN.finditer(raw), start=1):
        mode, text = run.groups()
        if mode not in _MODES or not _MODES[mode].fullmatch(text):
            raise UnicodeError
        if not text and run.end() < len(raw):
            raise UnicodeError
        if mode.startswith("$"):
            text = await _decode_each(text.translate(_HIGH_BIT), "euc-jp")
        pieces.append(text.translate({"(J": _ROMAN, "(I": _KATAKANA}.get(mode, {})))
        if number % _CHARACTERS_AT_ONCE == 0:
            await asyncio.sleep(0)
    return "".join(pieces)
