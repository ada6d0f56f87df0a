import os

import pytest

os.environ["LANGUAGE"] = "en"  # whatever the machine's locale, and for the programs that tests start too

from logreg_gui import i18n


@pytest.fixture(autouse=True)
def english():
    yield
    i18n.set_language("en")
