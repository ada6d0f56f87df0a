"""Scores `lg.check` on the student descents beside this file, which a model wrote without sight of the checker."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from more_student_descents import RIGHT as MORE_RIGHT
from student_descents import BUGGY, RIGHT

import logreg_gui as lg

LR, STEPS = 0.05, 60


def exercise(seed, features):
    rng = np.random.default_rng([seed, features])
    X = rng.normal(size=(80, features))
    y = (X @ rng.normal(size=features) + rng.logistic(size=80) > 0).astype(int)
    return X * rng.uniform(0.7, 1.5, features) + rng.uniform(1, 3, features), y


def verdict(descend, X, y, folder):
    log = Path(folder) / "log.txt"
    with np.errstate(all="ignore"):
        log.write_text(descend(X.copy(), y.copy(), LR, STEPS), encoding="utf-8")
    try:
        return "+".join(lg.check(X, y, log, lr=LR).causes) or "ok"
    except lg.InputError:
        return "unreadable"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    exercises = [exercise(parser.parse_args().seed, features) for features in (2, 3, 4)]
    with tempfile.TemporaryDirectory() as folder:
        for title, descents in (("Right", RIGHT), ("Buggy", BUGGY), ("More right", MORE_RIGHT)):
            print(title)
            for name, descend in descents.items():
                verdicts = Counter(verdict(descend, X, y, folder) for X, y in exercises)
                print(f"  {name:<28}", ", ".join(f"{cause} × {count}" for cause, count in verdicts.items()), flush=True)


if __name__ == "__main__":
    main()
