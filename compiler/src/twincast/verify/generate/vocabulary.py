"""The texts, keys and numbers of generated values. Python and JavaScript differ on the odd ones."""

PLAIN_TEXTS = ("order", "blue river", "late parcel", "alpha", "north gate", "item")

ODD_TEXTS = (
    "환불 정책",
    "\u1112\u1161\u11ab\u1100\u1173\u11af",  # Hangul in jamo, as macOS spells file names.
    "😀",
    "👩\u200d💻 🇰🇷",
    "İstanbul Straße ǅ",
    "e\u0301 \uff21\uff22 \u0663",
    'say "hi" \\ it\'s',
    "a/b?c=d&e#f",
    "100% +*~()!",
    "%2F%zz",
    " padded\u00a0",
    "two\nlines\r\n",
    "tab\t\x00\x1f\x7f\x85",
    "\ufeff\u2028\u2029",
    "{{ input }} ${UNDECLARED}",
    "$& $1 \\1",
    "</script><!--",
    "0012",
    "1e3",
    "null",
    "..",
    "",
)

FORMATS = {
    "date": "2026-03-01",
    "date-time": "2026-03-01T09:30:00Z",
    "email": "ada@mail.invalid",
    "time": "09:30:00Z",
    "uri": "https://site.invalid/page",
    "uuid": "3f2b8c1e-5a47-4d09-9c6e-7b1a2d4e8f30",
}

PLAIN_KEYS = ("note", "status", "name", "count")

ODD_KEYS = (
    *("__proto__", "constructor"),
    *("10", "2"),  # JavaScript lists these first, and by their number.
    *("😀", "\uff5e"),  # In this order by UTF-16 unit, and in the other by code point.
    *("이름", "a.b/c~d", ""),
)

PLAIN_NUMBERS: tuple[float, ...] = (1, 2, 3, 7, 42, 250)

ODD_NUMBERS: tuple[float, ...] = (
    *(0, -1, 2**31, 2**53 - 1, 2**53 + 1, -(2**63), 10**25 + 1),
    *(-0.0, 1.0, 2.5, 0.1 + 0.2, 1e-7, 1e21, 5e-324),
)
