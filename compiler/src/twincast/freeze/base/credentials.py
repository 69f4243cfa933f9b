"""Recognises a credential by where it stands and by what it looks like."""

from __future__ import annotations

import re

from ...source.document import KeyPath
from ...source.mistakes import spell
from .context import Context

_NAME = re.compile(
    r"(^|_)(password|passwd|passphrase|secret|token|authorization|cookie|credentials?|apikey"
    r"|(api|access|secret|private|subscription|auth|service|functions)_key)$"
)
_HARMLESS_NAME = re.compile(
    r"(^|_)(page|next|continuation|sync|cursor|stop|pad|bos|eos|max|min|num)_token$"
)
_SHAPE = re.compile(
    r"""
      ://[^\s/:@]{0,256}:(?!\$\{|\{\{)[^\s/@]{1,256}@      # a password in a URL
    | \bsk-(?=[\w-]{0,64}[0-9])[\w-]{20,}                  # OpenAI, Anthropic
    | \b[sr]k_(live|test)_\w{16,}                          # Stripe
    | \b(gh[pousr]_|github_pat_|glpat-|hf_|npm_)(?=\w{0,64}[0-9A-Z])\w{20,}
    | \bxox[abprs]-[\w-]{10,}                              # Slack
    | \b(AKIA|ASIA)[0-9A-Z]{16}\b                          # AWS
    | \bAIza[\w-]{35}                                      # Google
    | \beyJ[\w-]{8,512}\.eyJ[\w-]{8,}\.[\w-]*              # a JSON Web Token
    | \bBearer\ (?=[\w.~+/-]{0,64}[0-9])[\w.~+/-]{20,}
    | -----BEGIN\ [A-Z\ ]{0,20}PRIVATE\ KEY----- ([^-]{0,16384}-----END\ [A-Z\ ]{0,32}-----)?
    """,
    re.VERBOSE | re.ASCII,
)
# Every shape has one of these, at most `_BEFORE_SIGN` characters from its start. Each begins with a
# rare character, so a corpus is searched for them ten times sooner than for the shapes.
_SIGN = re.compile(r":(?=//)|-(?=----B|[\w-]{10})|_(?=\w{16})|A(?=[KS]IA|Iza)|J(?<=eyJ)|B(?=earer)")
_BEFORE_SIGN = len("github")
_PASSWORD_FOLLOWS = re.compile(r"://[^/@\s]*:$")

CREDENTIAL_FIX = "Write a variable such as ${API_TOKEN}, and set it where the package runs."


def names_credential(name: str) -> bool:
    """Whether a header, query parameter or body member of this name holds a credential."""
    words = in_snake_case(name)
    return bool(_NAME.search(words)) and not _HARMLESS_NAME.search(words)


def in_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower()


def password_follows(text: str) -> bool:
    """Whether `text` ends where a URL has its password."""
    return bool(_PASSWORD_FOLLOWS.search(text))


def find_credential(text: str) -> int | None:
    for sign in _SIGN.finditer(text):
        for start in range(max(sign.start() - _BEFORE_SIGN, 0), sign.end()):
            if _SHAPE.match(text, start):
                return start
    return None


def hide_credentials(text: str, mark: str = "[hidden]") -> str:
    return _SHAPE.sub(mark, text)


def report_credential(context: Context, at: KeyPath) -> None:
    cause = f"{spell(at)} holds a literal credential, which every package would carry."
    context.report(at, "literal-credential", cause, CREDENTIAL_FIX)
