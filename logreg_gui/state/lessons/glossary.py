"""The terms that the lessons use, each explained in plain words."""

import re

from logreg_gui.i18n import N_, _

GLOSSARY = {
    N_("Accuracy"): N_(
        "The share of the points that get the right class. If one class is rare, it can be high for a bad model."
    ),
    N_("Batch"): N_("A small group of points, chosen at random. One step looks only at these points."),
    N_("Calibration"): N_(
        "How well the probabilities match what happens. Of all the points with h = 0.8, about 80% should have y = 1."
    ),
    N_("Category"): N_(
        "A feature whose values are names, such as red or green. Each name but the first gets a term that is 0 or 1."
    ),
    N_("Chain rule"): N_("If a changes b, and b changes c, multiply the two slopes to see how a changes c."),
    N_("Class"): N_("One of the groups that a point can belong to. Each class has its own colour and shape."),
    N_("Class weight"): N_("A number that makes each point of a class count more, or less, in the cost."),
    N_("Coefficient, θ"): N_(
        "A number that the model learns. Each term is multiplied by its own coefficient. θ (theta) is the list of "
        "them all."
    ),
    N_("Confidence interval"): N_(
        "A range of values that agree with the data. In many new samples, about 95% of such ranges would hold the "
        "true value."
    ),
    N_("Confusion matrix"): N_(
        "A table that counts the points of each true class, by the class that the model gives them."
    ),
    N_("Converge"): N_("To come so close to the lowest cost that more steps change almost nothing."),
    N_("Convex"): N_("Shaped like a bowl. A convex cost has no false bottom where a solver could stop too early."),
    N_("Cost, J, log loss"): N_(
        "One number that says how badly the model fits. A point costs −log p, where p is the probability of its true "
        "class. J is the mean over all points, plus any penalty."
    ),
    N_("Cross-validation"): N_(
        "Split the points into parts. Fit on all parts but one, and test on that one. Do this for each part, and take"
        " the mean."
    ),
    N_("Curvature"): N_("How fast the slope changes. Where the curvature is high, steps must be short."),
    N_("Decision boundary"): N_(
        "The line or curve where the predicted class changes. With the usual threshold, the score there is 0."
    ),
    N_("Degree"): N_(
        "The highest power of the features in the model. Degree 1 gives a straight boundary. A higher degree lets it "
        "bend."
    ),
    N_("Diverge"): N_(
        "To move further and further from the answer. It usually means that the learning rate is too high."
    ),
    N_("Feature, x"): N_(
        "Something that we measure for each point, such as age. The features are called x₁, x₂ and so on."
    ),
    N_("Gradient, ∇J"): N_(
        "The list of the slopes of J, one for each coefficient. It points in the direction where J rises fastest."
    ),
    N_("Gradient descent"): N_(
        "A solver that takes many small steps against the gradient, so that the cost goes down."
    ),
    N_("Held-out points"): N_(
        "Points that the model does not learn from. They show how well it works on new data. They are also called the"
        " test set."
    ),
    N_("Hessian"): N_("The table of the second derivatives of J. It gives the curvature in every direction."),
    N_("Hypothesis, h"): N_("The model's probability that y = 1. It is the sigmoid of the score: h = g(θᵀx)."),
    N_("Intercept, θ₀"): N_(
        "The score of a point whose features are all 0. Changing it moves the boundary without turning it. It is also"
        " called the bias."
    ),
    N_("L1, lasso"): N_("A penalty on the sum of the sizes of the coefficients. It can make some of them exactly 0."),
    N_("L2, ridge"): N_("A penalty on the sum of the squares of the coefficients. It pulls them towards 0."),
    N_("Label, y"): N_("The true class of a point. With two classes, y is 0 or 1."),
    N_("Learning rate, α"): N_(
        "The number α (alpha) that sets the length of each step. If it is too small, the run is slow. If it is too "
        "large, the cost can rise."
    ),
    N_("Likelihood"): N_(
        "The probability that the model gives to all the true labels together. Its logarithm is the log-likelihood ℓ."
        " Without a penalty, the highest likelihood has the lowest cost."
    ),
    N_("Log-odds, logit"): N_("The natural logarithm of the odds. In logistic regression it is equal to the score."),
    N_("Logistic regression"): N_(
        "A model that gives the probability of a class. It adds up the features, each times a coefficient, and puts "
        "the sum through the sigmoid."
    ),
    N_("Momentum, β"): N_(
        "Each step keeps a share β (beta) of the step before it. This helps in a long, narrow valley."
    ),
    N_("Newton's method"): N_(
        "A solver that uses both the slope and the curvature. It needs few steps, but each step is more work."
    ),
    N_("Notation"): N_(
        "Some courses write w·x where we write θᵀx, and L for the log-likelihood ℓ. The ideas are the same. Here m is"
        " the number of points, and log is the natural logarithm, ln."
    ),
    N_("Odds"): N_(
        "The probability that something happens, divided by the probability that it does not. A probability of 0.75 "
        "gives odds of 3."
    ),
    N_("Odds ratio"): N_(
        "The number that multiplies the odds when one feature grows by 1. It is e to the power of that feature's "
        "coefficient."
    ),
    N_("One-vs-rest"): N_(
        "A way to handle many classes. Each class has its own model, which tells it from all the others. The highest "
        "score wins."
    ),
    N_("Optimum, J*"): N_("The θ with the lowest possible cost. That cost is called J*."),
    N_("Outlier"): N_("A point that is far from the others of its class. One outlier can move the boundary a lot."),
    N_("Overfitting"): N_(
        "The model learns the noise in its own points. It does well on them, but badly on new points."
    ),
    N_("p-value"): N_(
        "The chance of a coefficient at least this far from 0, if its true value were 0. A small p-value is evidence "
        "that it is not 0."
    ),
    N_("Penalty, regularization, λ"): N_(
        "An extra cost for large coefficients, which keeps the model simple. λ (lambda) sets how strong it is."
    ),
    N_("Precision"): N_("Of the points that the model calls y = 1, the share that really have y = 1."),
    N_("Probe"): N_("A point that you place to read the model's probability there. The model does not learn from it."),
    N_("Quasi-Newton, BFGS"): N_(
        "A solver that estimates the curvature from its last steps, so that it does not need the Hessian."
    ),
    N_("Recall"): N_("Of the points that really have y = 1, the share that the model finds."),
    N_("ROC curve, AUC"): N_(
        "For every threshold, the recall against the share of y = 0 points that are wrongly called y = 1. AUC is the "
        "area under the curve: 1 is perfect, and ½ is guessing."
    ),
    N_("Score, θᵀx, z"): N_(
        "The sum θ₀ + θ₁x₁ + θ₂x₂ + … for one point. Above 0, y = 1 is more likely. Below 0, y = 0 is more likely."
    ),
    N_("Separable"): N_(
        "A boundary can put every point on its correct side. Without a penalty there is then no best θ, because a "
        "longer θ always costs less."
    ),
    N_("Sigmoid, g"): N_(
        "The S-shaped function g(z) = 1 / (1 + exp(−z)). It turns any score into a probability between 0 and 1."
    ),
    N_("Softmax"): N_("A way to turn one score for each class into probabilities that add up to 1."),
    N_("Solver"): N_("A method that changes θ, step by step, to make the cost lower."),
    N_("Standard error"): N_("How much a coefficient would usually change if we collected new data and fitted again."),
    N_("Standardize"): N_("Shift and scale each feature, so that its mean is 0 and its standard deviation is 1."),
    N_("Stochastic gradient descent, SGD"): N_(
        "Gradient descent that looks at one point, or a small batch, in each step. The steps are quick, but noisy."
    ),
    N_("Term"): N_("A number that gets its own coefficient: a feature, or something made from features, such as x₁²."),
    N_("Threshold"): N_(
        "The value of h from which we predict y = 1. It is usually ½. A lower threshold finds more of that class, "
        "with more false alarms."
    ),
    N_("Training points"): N_("The points that the model learns from."),
}


def look_up(wanted: str, page: str = "") -> list[tuple[str, str]]:
    """Terms with their meanings. Those named `wanted` come first, or with nothing wanted, those that `page` uses."""
    entries = [(_(term), _(meaning)) for term, meaning in GLOSSARY.items()]
    if wanted := wanted.strip().casefold():
        found = [entry for entry in entries if _is_used(entry[0], wanted) or wanted in " ".join(entry).casefold()]
        return sorted(found, key=lambda entry: (not _is_used(entry[0], wanted), wanted not in entry[0].casefold()))
    return sorted(entries, key=lambda entry: not _is_used(entry[0], page))


def _is_used(term: str, text: str) -> bool:
    """Whether a word of the text begins with one of the term's names. Single letters would match too much."""
    names = (name.strip() for name in re.split("[,，]", term))
    return any(re.search(rf"(?<![a-z]){re.escape(name)}", text, re.IGNORECASE) for name in names if len(name) > 1)
