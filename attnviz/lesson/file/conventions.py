"""`language` and [notation], as they may be written."""

import re
from typing import Annotated

from pydantic import AfterValidator

from attnviz.lesson.file.fields import Text, one_of
from attnviz.notation.conventions import Conventions
from attnviz.notation.latex import Unreadable, read_latex
from attnviz.script.symbols import SYMBOLS

LONGEST_SYMBOL = 40


def _language(tag: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(tag.strip().replace("_", "-"), sep="-")
        if len(locale.language) > 3:
            raise ValueError
    except (ValueError, UnknownLocaleError):
        raise ValueError(
            f'needs a language\'s tag, such as "de" or "pt-BR", not "{tag}".'
        ) from None
    return "-".join(filter(None, (locale.language, locale.script, locale.territory)))


def _symbol(text: str) -> str:
    """Turn a lecturer's symbol into the text for a mark. LaTeX may lack its delimiters."""
    bare = text.strip().strip("$").removeprefix(r"\(").removesuffix(r"\)").strip()
    if not 0 < len(bare) <= LONGEST_SYMBOL or "$" in bare:
        raise ValueError(f'needs a symbol of up to {LONGEST_SYMBOL} characters, such as "W^Q".')
    if bare == text.strip() and not re.search(r"[\\{}]", bare):
        return bare
    try:
        read_latex(bare)
    except Unreadable as error:
        raise ValueError(f"cannot be read as LaTeX: {error}.") from error
    return rf"\({bare}\)"


Language = Annotated[Text, AfterValidator(_language)]
Symbols = dict[Annotated[str, one_of("symbol", SYMBOLS)], Annotated[Text, AfterValidator(_symbol)]]


def conventions_of(language: str | None, decimals: int | None, *, scale: bool) -> Conventions:
    if language is None:
        return Conventions(decimals, unscaled=not scale)
    from babel import Locale
    from babel.numbers import get_decimal_symbol

    locale = Locale.parse(language, sep="-")
    mark = "," if get_decimal_symbol(locale, numbering_system="latn") == "," else "."
    return Conventions(decimals, language, mark, locale.text_direction == "rtl", not scale)
