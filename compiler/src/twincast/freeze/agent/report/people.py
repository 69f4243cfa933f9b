"""How a person shows in a question or a title. These patterns heed case."""

from __future__ import annotations

from twincast_runtime.spec.report import People

_EMAIL = r"\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
# A shorter number may be a year or a count.
_NUMBERED = r"\b(?:[A-Za-z]{1,12}[-_]?[0-9]{1,20}|[0-9]{5,20})\b"

_NO_NAME = (
    "January|February|March|April|May|June|July|August|September|October|November|December"
    "|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun|To|Yester)day|This|Last|Next|Week|Month|Quarter|Year"
    "|What|Who|How|Let|Here|There|That|It|The|My|Our|Each|Every|All|Team|Is|Are|Please"
    "|Show|Display|Give|Make|Create|Generate|Chart|Report|List|Compare"
    "|Women|Men|Children|Kids|Ladies|Boys|Girls|Mother|Father|Valentine|Customer|Company"
    "|Caller|User|Manager|Employee|Member"
)
_WORD = rf"\b(?!(?:{_NO_NAME})\b)(?:\p{{Lu}}\p{{Ll}}{{1,30}}){{1,2}}(?!\p{{L}})"
_NAME = rf"{_WORD}(?:[ -]{_WORD}){{0,2}}"
_IN_PLACES = (
    "North|South|East|West|Central|Middle|Latin|New|United|San|Los|Hong"
    "|Africa|America|Asia|Europe|Oceania|Korea|China|Japan|India|Vietnam|Germany|France"
)
_AFTER_OF = rf"(?<=\b(?:of|for|under) )(?!(?:{_IN_PLACES})\b)"
# A single word must end its phrase, unlike that in "for Ocean freight", and be no common noun.
_COMMON_NOUN = r"\w{2,30}(?:tion|sion|ment|mance|ity|ing|ness|ies|[cdkmpt]s|ers)\b"
_END_OF_PHRASE = (
    r"$|[\n,.?!:;)]| [-–—(0-9]"
    r"| (?:and|as|at|by|during|for|from|in|last|on|over|please|since|this|to|with)\b"
)
_SINGLE_NAME = rf"(?!{_COMMON_NOUN}){_WORD}(?={_END_OF_PHRASE})"
_OWNER = rf"{_NAME}(?=['’]s\b|(?<=s)['’]\s)|{_AFTER_OF}(?:{_WORD} {_WORD}|{_SINGLE_NAME})"

# A common surname and two syllables, unless those end as a rate or a period does.
_SURNAMES = "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남노하"
_KOREAN_NAME = rf"(?<![가-힣])[{_SURNAMES}][가-힣](?![율률기달년월량액별])[가-힣]"
_HONORIFICS = "님|씨|팀장|과장|차장|부장|대리|사원|책임|선임|매니저"
_TITLED = rf"{_KOREAN_NAME}(?=\s?(?:{_HONORIFICS})|[이가]?\s?담당)"

PEOPLE: People = {
    "identifier": f"{_EMAIL}|{_NUMBERED}",
    # Without a letter before it, a number must have the length of the caller's.
    "individual": r"^[^@]+(?=@)|(?<=[a-z_-])[0-9]+|[0-9]",
    "titled": _TITLED,
    "owner": _OWNER,
    "in_title": f"{_TITLED}|{_OWNER}",
}
