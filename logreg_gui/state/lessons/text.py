"""A lesson's text: paragraphs with light emphasis and live numbers, and formulas. It is never HTML."""

import re
from dataclasses import dataclass

from logreg_gui.errors import InputError
from logreg_gui.i18n import _
from logreg_gui.state.lessons.quantities import check_name, worded
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import printable

MAX_BLOCKS = 12
_FORMULA = re.compile(r"\$\$(.*?)\$\$", re.DOTALL)
_EMPHASIS = re.compile(r"\*\*(?=\S)(.+?)\*\*|(?<![\w*])\*(?=[^\s*])([^*]+)(?<=\S)\*(?!\w)")
_LIVE = re.compile(r"\{([A-Za-z][\w.]*)(?::([1-9]))?\}")
# A short equation reads badly when a line breaks inside it.
_UNBREAKABLE = re.compile(r"(?<=[=≈≥≤<>−/]) | (?=[=≈≥≤<>+−×/] )|(?<=\(\w [+×]) |(?<=\blog) (?=\w\b)")


@dataclass(frozen=True)
class Phrase:
    """A stretch in one style. If it is `live`, its text is the name of a quantity."""

    text: str
    bold: bool = False
    italic: bool = False
    live: bool = False
    digits: int | None = None

    def shown(self, snapshot: Snapshot) -> str:
        return worded(self.text, snapshot, self.digits) if self.live else self.text


@dataclass(frozen=True)
class Latex:
    latex: str


Paragraph = tuple[Phrase, ...]
Text = tuple[Paragraph | Latex, ...]


def parse_text(source: str) -> Text:
    """A blank line parts paragraphs, and $$…$$ is a formula on a line of its own."""
    blocks: list[Paragraph | Latex] = []
    for place, part in enumerate(_FORMULA.split(source)):
        if place % 2:
            blocks.append(_formula(part))
        else:
            blocks += [parse_paragraph(paragraph) for paragraph in re.split(r"\n\s*\n", part) if paragraph.strip()]
    if len(blocks) > MAX_BLOCKS:
        raise InputError(_("It has more than {most} paragraphs and formulas.").format(most=MAX_BLOCKS))
    return tuple(blocks)


def parse_paragraph(source: str) -> Paragraph:
    if "$$" in source:
        raise InputError(_("A formula needs $$ at both ends, and cannot stand in a choice or a live line."))
    source = _UNBREAKABLE.sub("\u00a0", printable(" ".join(source.split())))
    spans: list[Phrase] = []
    for place, part in enumerate(_EMPHASIS.split(source)):
        bold, italic = place % 3 == 1, place % 3 == 2
        pieces = _LIVE.split(part or "")
        for at in range(0, len(pieces), 3):
            spans += [Phrase(pieces[at], bold, italic)] * bool(pieces[at])
            if at + 1 < len(pieces):
                digits = int(pieces[at + 2]) if pieces[at + 2] else None
                spans.append(Phrase(check_name(pieces[at + 1]), bold, italic, live=True, digits=digits))
    return tuple(spans)


def _formula(latex: str) -> Latex:
    # Between double quotes TOML has turned \theta into a tab and “heta”.
    if re.search(r"[\x00-\x09\x0b-\x1f][a-z]", latex):
        raise InputError(_("A formula has lost a \\. Put the text in single quotes, which keep each one."))
    return Latex(" ".join(latex.split()))


def live_names(text: Text) -> set[str]:
    return {span.text for block in text if not isinstance(block, Latex) for span in block if span.live}


def plain(text: Text, snapshot: Snapshot) -> str:
    """Without emphasis, as a screen reader or a search wants it."""
    blocks = (
        block.latex if isinstance(block, Latex) else "".join(span.shown(snapshot) for span in block) for block in text
    )
    return "\n".join(blocks).replace("\u00a0", " ")
