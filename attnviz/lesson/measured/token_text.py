"""How a real model's tokens are written down, and how they are shown to a student."""

import regex

SPACE = "␣"
_NAMES = {" ": SPACE, "\n": r"\n", "\r": r"\r", "\t": r"\t"}
_INVISIBLE = regex.compile(r"[\p{Z}\p{C}\p{Default_Ignorable_Code_Point}]")
_UNWRITABLE = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\udc80-\udcff\ufffe\uffff]")
_BYTE = regex.compile(r"<[89A-F][0-9A-F]>")


def text_of_bytes(data: bytes) -> str:
    """Decode UTF-8, and write a byte that is only part of a character as its number, like <E7>."""

    def numbers(found: regex.Match[str]) -> str:
        return "".join(f"<{byte:02X}>" for byte in found[0].encode(errors="surrogateescape"))

    return _UNWRITABLE.sub(numbers, data.decode(errors="surrogateescape"))


def is_partial(token: str) -> bool:
    """Whether a token holds only some of the bytes of a character."""
    return bool(_BYTE.search(token))


def spelt_out(token: str) -> str:
    r"""A token with all of it visible: a space is ␣, and a new line is \n."""
    return _INVISIBLE.sub(lambda it: _NAMES.get(it[0], f"<U+{ord(it[0]):04X}>"), token)


def readable(token: str) -> str:
    """The same without the space in front of a word, for a sentence that quotes the token."""
    return spelt_out(regex.sub(r"^ (?=\S)", "", token))
