"""What each option is called, and what it does."""

from logreg_gui.i18n import N_, _

_WORDS = {
    "solver": (N_("Solver"), N_("How θ moves at each step.")),
    "lr": (N_("Learning rate α"), N_("The learning rate α. By default it is chosen for the data.")),
    "steps": (N_("Step limit"), N_("The most steps to take.")),
    "tol": (N_("Tolerance"), N_("Stop once J is this close to its minimum. 0 never stops early.")),
    "model": (N_("Type"), N_("The kind of model. auto is binary for two classes and softmax for more.")),
    "degree": (N_("Degree"), N_("The highest degree of the products of the numeric features.")),
    "terms": (N_("Terms"), N_("The terms after the intercept, in place of a degree, such as x1, x2^2, log(x3).")),
    "categorical": (N_("Categories"), N_("Columns of numbers that stand for categories.")),
    "l2": (
        N_("L2 strength λ"),
        N_("Adds (λ / 2m) Σθⱼ² to the cost. It acts on the standardized terms, unless standardizing is off."),
    ),
    "l1": (
        N_("L1 strength λ"),
        N_("Adds (λ / m) Σ|θⱼ| to the cost. It acts on the standardized terms, unless standardizing is off."),
    ),
    "standardize": (N_("Standardize features"), N_("Centre and scale each term before solving.")),
    "class_weight": (N_("Class weights"), N_("With balanced, every class has the same total weight.")),
    "positive": (N_("Class y = 1"), N_("Which of two classes is y = 1. By default it is the second.")),
    "threshold": (N_("Threshold"), N_("For two classes, the h from which y = 1 is predicted.")),
    "init": (N_("Start"), N_("Where θ starts: zeros, random, or a θ in the data's units.")),
    "momentum": (N_("Momentum β"), N_("The share of its velocity that a step keeps.")),
    "batch_size": (N_("Batch size"), N_("The points used in a step. By default it is 1 for sgd, and otherwise all.")),
    "schedule": (N_("Schedule"), N_("How α shrinks during the run.")),
    "test_fraction": (N_("Held out"), N_("The share of each class that is kept out of the fit.")),
    "seed": (N_("Seed"), N_("Decides the random start, the batches, the folds and the held-out points.")),
}


def option_title(name: str) -> str:
    return _(_WORDS[name][0])


def option_help(name: str) -> str:
    return _(_WORDS[name][1])
