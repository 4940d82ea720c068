"""Any text as LaTeX that prints it, with no package beyond the kernel."""

import re
import unicodedata

_GREEK = {
    chr(code): rf"$\{unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')}$"
    for code in range(ord("\N{GREEK SMALL LETTER ALPHA}"), ord("\N{GREEK SMALL LETTER OMEGA}") + 1)
} | {"\N{GREEK SMALL LETTER OMICRON}": "$o$", "\N{GREEK SMALL LETTER FINAL SIGMA}": r"$\varsigma$"}
_COMMANDS = (
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"`": r"\textasciigrave{}", '"': r"\texttt{\char34}"}  # else curly, and babel's shorthands
    | {"±": r"$\pm$", "²": r"$^2$", "†": r"\dag{}", "‡": r"\ddag{}", "\N{EN DASH}": "--"}
    | {"≤": r"$\leq$", "≥": r"$\geq$", "\N{MINUS SIGN}": "$-$", **_GREEK}  # common in groups; they stop pdfLaTeX
)
_TRANSLATION = str.maketrans(_COMMANDS)
_MINUS = re.compile(r"(?<!\S)-(?=\d)")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")
_LAST_LATIN = "\N{LATIN SMALL LETTER LONG S}"


def escape(text: str) -> str:
    pieces = _LIGATURE.split(_MINUS.sub("\N{MINUS SIGN}", text))
    return r"\kern0pt{}".join(piece.translate(_TRANSLATION) for piece in pieces)


def needs_a_font(latex: str) -> bool:
    """Whether it has letters, such as Korean ones, that pdfLaTeX on its own stops at."""
    return max(latex, default="") > _LAST_LATIN
