"""A file opens with Standardize off only if gradient descent can fit it as it stands."""

import pytest

from logreg_gui.files.opening import Draft, Reading
from logreg_gui.state import scenes


@pytest.mark.parametrize(
    ("low", "high", "standardize"), [(-1, 1, False), (0, 2, False), (1, 1, False), (1.69, 1.88, True), (0, 3, True)]
)
def test_only_modest_features_stay_unscaled(low, high, standardize):
    rows = [f"{low + (high - low) * place / 7},{place / 9 - 0.5},{place % 2}" for place in range(8)]
    draft = Draft.of(Reading("\n".join(["dose,other,label", *rows])))
    assert scenes.of_file(*draft.points(draft.choice), {}).options.standardize == standardize
