"""A lesson's text: paragraphs and lists with light emphasis, live numbers and maths. It is never HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from logreg_gui.errors import InputError
from logreg_gui.i18n import _
from logreg_gui.state.lessons.quantities import check_name, worded
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import printable
from logreg_gui.text.terminal_lines import WIDE

MAX_BLOCKS = 24
# Every other rule of Markdown is off, so there is no HTML, image or link to refuse.
_MARKDOWN = MarkdownIt("zero").enable("list").use(dollarmath_plugin, allow_space=False, allow_digits=False)
_MARKDOWN.disable("math_block")  # $$…$$ may also stand in the middle of a line
_MATHS = "\ufffc"  # holds a formula's place in its sentence
# Between dollars that are money: punctuation first, as in "($)/($)", or a word that no sign joins to its neighbours.
_PROSE = re.compile(rf"^[),;:/]|(?<![-+=<>/*^_])\s[^\W\d_]{{2,}}\b(?!\s*[-+=<>/*^_])|[{WIDE}]")
# Chinese has no spaces, so the end of a line in the file is not one.
_BREAK_IN_CHINESE = re.compile(rf"(?<=[{WIDE}])(\**)[ \t]*\n\s*(?=\**[{WIDE}])")
# Between double quotes TOML has turned \theta into a tab and “heta”.
_LOST_BACKSLASH = r"[\x00-\x09\x0b-\x1f][a-z]"
_FORMULA = re.compile(r"\$\$(.*?)\$\$", re.DOTALL)
# Markdown's own emphasis would lean a*b*c and __init__, and fails after Chinese punctuation.
_EMPHASIS = re.compile(rf"\*\*(?=\S)(.+?)\*\*|(?<![^\W{WIDE}])(?<!\*)\*(?=[^\s*])([^*]+)(?<=\S)\*(?![^\W{WIDE}])")
_LIVE = re.compile(r"\{([A-Za-z][\w.]*)(?::([1-9]))?\}")
# A short equation reads badly when a line breaks inside it.
_UNBREAKABLE = re.compile(r"(?<=[=≈≥≤<>−/]) | (?=[=≈≥≤<>+−×/] )|(?<=\(\w [+×]) |(?<=\blog) (?=\w\b)")


@dataclass(frozen=True)
class Phrase:
    """A stretch in one style. If it is `live`, its text is the name of a quantity, and if `maths`, LaTeX."""

    text: str
    bold: bool = False
    italic: bool = False
    live: bool = False
    digits: int | None = None
    maths: bool = False

    def shown(self, snapshot: Snapshot) -> str:
        return worded(self.text, snapshot, self.digits) if self.live else self.text


@dataclass(frozen=True)
class Latex:
    latex: str


Paragraph = tuple[Phrase, ...]


@dataclass(frozen=True)
class ListItem:
    """A paragraph in a list. `marker` is a bullet or a number, or empty for an item's later paragraphs."""

    marker: str
    depth: int
    phrases: Paragraph


TextBlock = Paragraph | ListItem | Latex
Text = tuple[TextBlock, ...]


def parse_text(source: str) -> Text:
    """A blank line parts paragraphs, and $$…$$ is a formula on a line of its own."""
    blocks: list[TextBlock] = []
    for place, part in enumerate(_FORMULA.split(source)):
        if place % 2:
            _check_backslashes(part, _LOST_BACKSLASH)
            blocks.append(Latex(" ".join(part.split())))
        else:
            blocks += _blocks(part)
    if len(blocks) > MAX_BLOCKS:
        raise InputError(_("It has more than {most} paragraphs and formulas.").format(most=MAX_BLOCKS))
    return tuple(blocks)


def _blocks(source: str) -> Iterator[Paragraph | ListItem]:
    _check_backslashes(source, r"\$[^$\s]*" + _LOST_BACKSLASH)
    depth, marker = 0, ""
    for token in _MARKDOWN.parse("\n".join(line.rstrip() for line in source.split("\n"))):
        if token.type == "list_item_open":
            depth, marker = depth + 1, token.info + token.markup if token.info else "•"
        elif token.type == "list_item_close":
            if marker:  # an item with no words, such as the answer "42."
                yield (Phrase(marker if marker != "•" else token.markup),)
            depth, marker = depth - 1, ""
        elif token.type == "inline" and (phrases := parse_paragraph(token.content)):
            yield ListItem(marker, depth, phrases) if depth else phrases
            marker = ""


def parse_paragraph(source: str) -> Paragraph:
    if "$$" in source:
        raise InputError(_("A formula needs $$ at both ends, and cannot stand in a choice or a live line."))
    _check_backslashes(source, r"\$[^$\s]*" + _LOST_BACKSLASH)
    source = printable(" ".join(_BREAK_IN_CHINESE.sub(r"\1", source).replace(_MATHS, "").split()))
    tokens = _MARKDOWN.parseInline(source)[0].children or []
    formulas = (token.content for token in tokens if _is_maths(token))
    sentence = "".join(_MATHS if _is_maths(token) else token.markup + token.content + token.markup for token in tokens)
    sentence = _UNBREAKABLE.sub("\u00a0", sentence.replace("\\$", "$"))
    phrases: list[Phrase] = []
    for place, part in enumerate(_EMPHASIS.split(sentence)):
        for at, words in enumerate((part or "").split(_MATHS)):
            if at:
                phrases.append(Phrase(next(formulas), maths=True))
            leans = place % 3 == 2 and not re.search(f"[{WIDE}]", words)  # Chinese has no italics
            phrases += _phrases(words, bold=place % 3 > 0 and not leans, italic=leans)
    return tuple(phrases)


def _is_maths(token: Token) -> bool:
    return token.type == "math_inline" and ("\\" in token.content or not _PROSE.search(token.content))


def _phrases(words: str, *, bold: bool, italic: bool) -> Iterator[Phrase]:
    pieces = _LIVE.split(words)
    for at in range(0, len(pieces), 3):
        if pieces[at]:
            yield Phrase(pieces[at], bold, italic)
        if at + 1 < len(pieces):
            digits = int(pieces[at + 2]) if pieces[at + 2] else None
            yield Phrase(check_name(pieces[at + 1]), bold, italic, live=True, digits=digits)


def _check_backslashes(source: str, pattern: str) -> None:
    if re.search(pattern, source):
        raise InputError(_("A formula has lost a \\. Put the text in single quotes, which keep each one."))


def phrases_of(block: TextBlock) -> Paragraph:
    if isinstance(block, Latex):
        return ()
    return block.phrases if isinstance(block, ListItem) else block


def live_names(text: Text) -> set[str]:
    return {phrase.text for block in text for phrase in phrases_of(block) if phrase.live}


def formulas_in(text: Text) -> list[tuple[str, bool]]:
    """Each formula, with whether it stands within a sentence."""
    inline = [(phrase.text, True) for block in text for phrase in phrases_of(block) if phrase.maths]
    return [(block.latex, False) for block in text if isinstance(block, Latex)] + inline


def plain(text: Text, snapshot: Snapshot) -> str:
    """Without emphasis, as a screen reader or a search wants it."""
    lines = []
    for block in text:
        words = block.latex if isinstance(block, Latex) else "".join(each.shown(snapshot) for each in phrases_of(block))
        lines.append(f"{block.marker} {words}" if isinstance(block, ListItem) else words)
    return "\n".join(lines).replace("\u00a0", " ")
