"""Translates what users read, through gettext.

Write whole sentences with named placeholders: `_("Step {step:,} of {steps:,}").format(step=3, steps=9)`.
"""

from gettext import NullTranslations

_translations = NullTranslations()


def set_translations(translations: NullTranslations) -> None:
    global _translations
    _translations = translations


def _(message: str) -> str:
    return _translations.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Marks a message in a constant, which `_` translates later, when the language is known."""
    return message
