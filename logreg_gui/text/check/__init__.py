"""The words for what a check of someone's own descent has found."""

from logreg_gui.text.check.verdicts import advice_of, details_of, message_of, title_of

__all__ = ["advice_of", "details_of", "message_of", "title_of"]
