"""All that users read goes through gettext, as whole messages that a translator can rearrange."""

import ast
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pseudo
import pytest

import logreg_gui


def placeholders(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name is not None}


def test_babel_extracts_the_catalogue_and_every_placeholder_has_a_name():
    messages = pseudo.catalogue()
    assert len(messages) > 500
    unnamed = [
        (place, form)
        for place, forms in messages
        for form in forms
        if "%s" in form or "%d" in form or not all(name.isidentifier() for name in placeholders(form))
    ]
    assert unnamed == []


def test_no_message_is_put_together_before_it_is_translated():
    built = [
        f"{path.name}:{node.lineno}"
        for path in Path(logreg_gui.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("_", "N_", "ngettext")
        and isinstance(node.args[0], ast.JoinedStr | ast.BinOp)
    ]
    assert built == []


def test_the_pseudo_language_leaves_only_what_is_not_in_the_catalogue():
    language = pseudo.PseudoLanguage()
    assert pseudo.plain_words(language.gettext("&Undo {edit}").format(edit="moving")) == ["moving"]
    assert pseudo.plain_words(language.gettext("Never extracted")) == ["Never", "extracted"]


@pytest.mark.parametrize("part", ["window", "command"])
def test_nothing_escapes_translation(part):
    tour = subprocess.run([sys.executable, "-X", "utf8", pseudo.__file__, part], capture_output=True, encoding="utf-8")
    assert tour.returncode == 0 and "Traceback" not in tour.stderr, tour.stderr
    assert tour.stdout.splitlines() == []
