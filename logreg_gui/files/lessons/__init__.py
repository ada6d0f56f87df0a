"""Reads lesson files."""

from pathlib import Path


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"
