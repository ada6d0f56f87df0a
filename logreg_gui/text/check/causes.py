"""A title and advice for each cause, and a sentence for each hint."""

from logreg_gui.i18n import N_

CAUSES = {
    "wrong_sign": (
        N_("The update has the wrong sign"),
        N_(
            "It moves θ up the gradient, so the cost rises. Subtract: θ := θ − α (1/m) Σ (h − y) x, and mind that it "
            "is h − y, not y − h."
        ),
    ),
    "sum_not_mean": (
        N_("The gradient is a sum, not a mean"),
        N_("The gradient is {count} times too large, once for each point. Divide the sum Σ (h − y) x by m."),
    ),
    "intercept_not_updated": (
        N_("θ₀ is never updated"),
        N_("The other θⱼ move, but the intercept stays put. Give every point x₀ = 1 and update θ₀ as well."),
    ),
    "penalised_intercept": (
        N_("The intercept is penalised"),
        N_("The penalty's term (λ/m) θⱼ is applied to θ₀ too. Add it only for j ≥ 1."),
    ),
    "penalty_not_divided": (
        N_("The penalty is not divided by m"),
        N_("The gradient has λθⱼ where (λ/m) θⱼ belongs, so the penalty is {count} times too strong."),
    ),
    "sequential_update": (
        N_("The θⱼ are updated one after another"),
        N_(
            "The gradient for one θⱼ already uses the new value of another. Work out the whole gradient first, then "
            "change all of θ at once."
        ),
    ),
    "no_sigmoid": (
        N_("The sigmoid is missing"),
        N_("The gradient uses h = θᵀx, as linear regression does. Use h = 1 / (1 + exp(−θᵀx))."),
    ),
    "sigmoid_sign": (
        N_("The sigmoid has lost its minus sign"),
        N_("The code works out h = 1 / (1 + exp(z)), which is the probability of y = 0. Use h = 1 / (1 + exp(−z))."),
    ),
    "broadcast": (
        N_("h and y have different shapes"),
        N_(
            "An (m, 1) array minus an (m,) one is an m × m table, in which every h meets every y. Give both the same "
            "shape, for example with ravel()."
        ),
    ),
    "squared_error": (
        N_("This is the gradient of the squared error"),
        N_("The gradient has the factor h (1 − h), which cancels with the logarithmic cost. Use (1/m) Σ (h − y) x."),
    ),
    "hard_threshold": (
        N_("h is rounded to 0 or 1"),
        N_("The gradient uses the predicted class, as a perceptron does. Use the probability h itself."),
    ),
    "labels_pm1": (
        N_("The labels are −1 and 1"),
        N_("The formula (h − y) x needs labels of 0 and 1. Convert them first: y = (y + 1) / 2."),
    ),
    "gradient_accumulates": (
        N_("The gradient is never reset"),
        N_("Each gradient is added to the one before. Set it to 0 at the start of every step, as zero_grad() does."),
    ),
    "integer_theta": (
        N_("θ is cut to whole numbers"),
        N_("An array of integers drops every fraction. Start from floats: np.zeros(n), not np.array([0, 0, 0])."),
    ),
    "never_moves": (
        N_("θ never moves"),
        N_(
            "Every row is the same. If you log one array that is changed in place, log theta.copy() instead. "
            "Otherwise see that the update is assigned to θ, that θ holds floats, and that enough digits are printed."
        ),
    ),
    "no_intercept": (
        N_("θ has no intercept"),
        N_("Without θ₀ the boundary has to pass through the origin. Put a column of ones before the features."),
    ),
    "wrong_cost": (
        N_("The cost is not J"),
        N_("It should be J = −(1/m) Σ [y log h + (1 − y) log(1 − h)], plus (λ / 2m) Σ θⱼ² for j ≥ 1."),
    ),
    "lr_too_high": (
        N_("The run is blowing up"),
        N_("Each step follows the rule, but α = {lr} is too high for these features. Lower it, or standardize them."),
    ),
}

# {a}, {b} and {c} are the hint's values, and {terms} lists its θⱼ.
HINTS = {
    "other_lr": N_("The steps are those of gradient descent with α = {a}, not {b}. Check the α in use."),
    "other_l2": N_("It matches a penalty of λ = {a}, not {b}. The gradient's term should be (λ/m) θⱼ."),
    "penalty_sign": N_("A penalty of λ = {a} pushes θ away from 0. Add (λ/m) θⱼ to the gradient; do not subtract it."),
    "changing_lr": N_("Every step goes down the gradient, while α changes from {a} to {b}."),
    "wandering_lr": N_("Every step goes down the gradient, but α changes from {a} to {b}. Look for what alters it."),
    "term_factors": N_("{terms} moves {a} times as far as it should, at every step."),
    "wrong_terms": N_("The fault is in {terms} alone. Check which feature each is multiplied by."),
    "one_step_factor": N_(
        "In that step {terms} moves {a} times as far as it should. Check α, λ, and that the descent ran on all of "
        "these points at each step: batches, Adam and Newton's method cannot be checked."
    ),
    "no_clue": N_("Check α, λ, and that the descent ran on all of these points at each step."),
    "not_finite": N_(
        "θ stops being a finite number. Look for an exponential that overflows: exp(z) / (1 + exp(z)) fails for a "
        "large z, where 1 / (1 + exp(−z)) does not."
    ),
    "stops": N_("From there on θ stays as it is, although the gradient is not 0."),
    "same_step": N_("Every step is the same as the last. Work out h and the gradient again inside the loop."),
    "intercept_not_logged": N_("If your descent does have an intercept, log it as well."),
    "rises": N_("Meanwhile J rises from {a} to {b}."),
    "blows_up": N_("J rises from {a} to {b}."),
    "overflows": N_("In the end θ overflows."),
    "coarse": N_("The steps are small beside the rounding of the numbers, so log more digits to be sure."),
    "gradient_size": N_("The function returns {a} numbers, where θ has {b}."),
    "gradient_not_finite": N_("The function returns something that is not a finite number."),
    "gradient_factor": N_("The whole gradient is {a} times what it should be."),
    "gradient_factors": N_("The entry for {terms} is {a} times what it should be."),
    "gradient_terms": N_("The fault is in the entries for {terms} alone. Check which feature each is multiplied by."),
    "gradient_differs": N_("At one θ the entry for {terms} is {a}, where (1/m) Σ (h − y) x gives {b}."),
    "costs_right": N_("The costs are right."),
    "costs_saturate": N_("The costs are right, but for those where h rounds to 0 or 1 and its logarithm fails."),
    "costs_unpenalised": N_("The costs are right, if they are meant to leave out the penalty."),
    "costs_unchecked": N_("A column with no name is not J, and was left unchecked."),
    "cost_negative": N_("Yours is −J: the minus sign is missing."),
    "cost_sum": N_("Yours is a sum over the points: divide it by m."),
    "cost_negative_sum": N_("Yours is the log-likelihood, −mJ: divide it by −m."),
    "cost_log10": N_("Yours takes logarithms to base 10: use the natural one."),
    "cost_log2": N_("Yours takes logarithms to base 2: use the natural one."),
    "cost_factor": N_("Yours is {a} times J."),
    "cost_without_penalty": N_("Yours leaves out the penalty."),
    "cost_penalised_intercept": N_("Yours has θ₀² in the penalty."),
    "cost_other_l2": N_("Yours has a penalty of λ = {a}, not {b}."),
    "cost_positive_only": N_("Yours lacks the term (1 − y) log(1 − h)."),
    "cost_inner_sign": N_("Yours has the wrong sign on one of the two terms."),
    "cost_swapped": N_("Yours has h and 1 − h the wrong way round."),
    "cost_squared": N_("Yours is the squared error."),
    "cost_not_finite": N_("Yours is not always a finite number. Look for the logarithm of 0 or of a negative number."),
    "cost_size": N_("Yours returns {a} numbers, where J is one."),
    "cost_differs": N_("In row {a} yours is {b}, where J is {c}."),
    "cost_function_differs": N_("At one θ yours is {a}, where J is {b}."),
}

SCALINGS = {
    "standard": N_("The features are standardized."),
    "sample": N_("The features are standardized, by the sample deviation."),
    "min_max": N_("The features are min-max scaled, from 0 to 1."),
    "mean_range": N_("The features are centred, and divided by their range."),
    "max": N_("The features are divided by their largest size."),
    "centred": N_("The features are centred."),
    "deviation": N_("The features are divided by their standard deviation."),
    "symmetric": N_("The features are min-max scaled, from −1 to 1."),
}
