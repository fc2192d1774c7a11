"""The mistakes that people make in typing TOML, and what to say of each."""

import re

COMMA_HINT = "If those are decimal commas, write points: 0.5, not 0,5."
_HINTS = {
    "−": "“−” (U+2212) is a typographic minus: type “-” instead.",
    r"[\[,=]\s*[–—]\s*\d": "That dash is not a minus: type “-” instead.",
    r"[=\[,]\s*[“”„‘’]": 'Type straight quotes ("), not curly ones.',
    "[\xa0\u202f\u200b]": "The line holds a non-breaking or invisible space: retype it.",
    r"(^|[{,])\s*[^\s\"'=,{]*[^\sA-Za-z0-9_.\"'=,{-][^\s\"=,{]*\s*=": (
        'A key with accents or symbols needs quotes, as in "café" = [1, 0].'
    ),
    r"\d,\d": COMMA_HINT,
    r"[\[,=\s-]\.\d": "A number needs a digit before its point: 0.5, not .5.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    r'".*\\': "Between double quotes a backslash is written twice. Or use 'single quotes'.",
    r"=\s*\[\s*[^\W\d]": 'Each word in a list needs quotes, as in ["qkv", "mask"].',
}


def hint_for(line: str) -> str:
    return next((hint for pattern, hint in _HINTS.items() if re.search(pattern, line[:500])), "")
