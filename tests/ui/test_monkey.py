import pytest
from monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_raises_nothing_and_keeps_the_views_in_agreement(qtbot, tmp_path, seed):
    monkey = Monkey(seed, tmp_path)
    try:
        for _ in range(400):
            monkey.act()
    finally:
        print(*monkey.log, sep="\n")
        monkey.ui.discard()
