"""Tells from a heading, or from the words before a printed number, what the number is."""

import re
from typing import Literal

Meaning = Literal["other", "step", "cost", "theta", "unnamed"]

_WORDS: dict[Meaning, str] = {
    "other": (
        r"grad\w*|d(w|b|j|theta)|∇\w*|norm|acc\w*|lr|rate|alpha|α|eta|lambda|λ|time|elapsed|sec\w*|ms|delta|δ\w*|change"
        r"|diff\w*|err\w*|\w*likel\w*|ll|loglik|deviance|aic|auc|"
        r"val|valid\w*|test|held|tol\w*|size|correct|梯度|准确率|学习率"
    ),
    "cost": (
        r"cost[seo]?|custo|co[uû]t|kosten|loss|logloss|perte|p[eé]rdida|verlust|bce|j|nll|entropy|objective"
        r"|\w*(损失|代价|損失|エントロピー)\w*"
    ),
    "theta": r"thetas?|th|θ|w|weights?|b|bias|intercept|betas?|β|coef\w*|param\w*|\w*(参数|权重|偏置)\w*",
    "step": r"steps?|it[eé]r\w*|epochs?|[eé]po(ca|que)|schritt|index|round|it?|[knt]|第|\w*迭代\w*",
}
_PATTERNS = {meaning: re.compile(words) for meaning, words in _WORDS.items()}


def meanings_of(name: str) -> list[Meaning]:
    """All that the words of a name speak of, with what counts most first: "cost after step" is a cost."""
    words = re.findall(r"(?:[^\W\d_₀-₉]|∇)+", name.lower())
    found = [meaning for meaning, pattern in _PATTERNS.items() if any(map(pattern.fullmatch, words))]
    if found == ["step"] and re.fullmatch(r"\w_?\d+", name):  # t0, t1, t2
        return ["unnamed"]
    return found or ["unnamed"]
