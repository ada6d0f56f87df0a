"""Model-written full-batch gradient descents as students might write them, with no knowledge of the checker."""

import csv
import io
import json
import math
import random

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def add_ones(X):
    return np.hstack([np.ones((len(X), 1)), X])


def log_loss(y, p):
    p = np.clip(p, 1e-12, 1 - 1e-12)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


# ---------------------------------------------------------------- right


def textbook_theta(X, y, lr, steps):
    """Vectorised with a leading column of ones and a zero start, printing the bare array after every step."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.zeros(A.shape[1])
    for _ in range(steps):
        theta -= lr * A.T @ (sigmoid(A @ theta) - y) / len(y)
        print(theta, file=out)
    return out.getvalue()


def separate_w_and_b(X, y, lr, steps):
    """Keeps w and b apart and prints them with the cost after every fifth iteration, counting from zero."""
    out = io.StringIO()
    m, n = X.shape
    w, b = np.zeros(n), 0.0
    for i in range(steps):
        err = sigmoid(np.dot(X, w) + b) - y
        dj_dw, dj_db = np.dot(err, X) / m, np.sum(err) / m
        w = w - lr * dj_dw
        b = b - lr * dj_db
        if i % 5 == 0:
            print(f"Iteration {i:4d}: Cost {log_loss(y, sigmoid(X @ w + b)):.4f}  w: {w}  b: {b:.6f}", file=out)
    return out.getvalue()


def pure_python_lists(X, y, lr, steps):
    """Uses lists and nested loops from a uniform random start, printing the list at full precision."""
    out = io.StringIO()
    rng = random.Random(1)
    rows, labels = [[1.0, *row] for row in X.tolist()], y.tolist()
    coef = [rng.uniform(-0.5, 0.5) for _ in rows[0]]
    print("start:", coef, file=out)
    for epoch in range(1, steps + 1):
        total = [0.0] * len(coef)
        for row, label in zip(rows, labels, strict=False):
            p = 1 / (1 + math.exp(-sum(c * x for c, x in zip(coef, row, strict=False))))
            for j, x in enumerate(row):
                total[j] += (p - label) * x
        coef = [c - lr * t / len(rows) for c, t in zip(coef, total, strict=False)]
        print(f"epoch {epoch}:", coef, file=out)
    return out.getvalue()


def standardised_csv(X, y, lr, steps):
    """Z-scores the features and saves a CSV of step, parameters and loss that includes the start."""
    out = io.StringIO()
    A = add_ones((X - X.mean(axis=0)) / X.std(axis=0))
    beta = np.zeros(A.shape[1])
    writer = csv.writer(out)
    writer.writerow(["step"] + [f"beta{j}" for j in range(len(beta))] + ["loss"])
    writer.writerow([0, *beta, log_loss(y, sigmoid(A @ beta))])
    for step in range(1, steps + 1):
        beta = beta - lr * ((sigmoid(A @ beta) - y)[:, None] * A).mean(axis=0)
        writer.writerow([step, *beta, log_loss(y, sigmoid(A @ beta))])
    return out.getvalue()


def ridge_free_intercept(X, y, lr, steps):
    """Adds an L2 penalty of lambda / 2m with lambda = 1 that spares the intercept, saving with np.savetxt."""
    out = io.StringIO()
    A, m, lam = add_ones(X), len(y), 1.0
    theta = np.zeros(A.shape[1])
    history = [theta.copy()]
    for _ in range(steps):
        grad = A.T @ (sigmoid(A @ theta) - y) / m
        grad[1:] += lam / m * theta[1:]
        theta -= lr * grad
        history.append(theta.copy())
    np.savetxt(out, history)
    return out.getvalue()


def signed_labels_bias_last(X, y, lr, steps):
    """Recodes the labels to -1 and +1, uses the margin form with the bias last, and prints four decimals."""
    out = io.StringIO()
    A, s = np.c_[X, np.ones(len(X))], 2.0 * y - 1
    w = np.zeros(A.shape[1])
    for t in range(steps):
        g = -np.mean(A * (s / (1 + np.exp(s * (A @ w))))[:, None], axis=0)
        w = w - lr * g
        print(f"t={t + 1}  w=({', '.join(f'{v:.4f}' for v in w)})", file=out)
    return out.getvalue()


def float32_json_lines(X, y, lr, steps):
    """Works in float32 from a small Gaussian start and writes one JSON record per epoch."""
    out = io.StringIO()
    X, y = X.astype(np.float32), y.astype(np.float32)
    w = (0.1 * np.random.default_rng(42).standard_normal(X.shape[1])).astype(np.float32)
    b = np.float32(0)
    for epoch in range(steps):
        err = sigmoid(X @ w + b) - y
        w -= np.float32(lr) * (X.T @ err) / len(y)
        b -= np.float32(lr) * err.mean()
        print(json.dumps({"epoch": epoch, "weights": w.tolist(), "bias": float(b)}), file=out)
    return out.getvalue()


def min_max_column_vector(X, y, lr, steps):
    """Min-max scales the features and starts a column vector at ones, printing the column every tenth step."""
    out = io.StringIO()
    A = add_ones((X - X.min(axis=0)) / (X.max(axis=0) - X.min(axis=0)))
    Y = y.reshape(-1, 1)
    theta = np.ones((A.shape[1], 1))
    for i in range(steps + 1):
        if i % 10 == 0:
            print(f"theta after {i} iterations:\n{theta}", file=out)
        if i < steps:
            theta = theta - (lr / len(Y)) * A.T.dot(sigmoid(A.dot(theta)) - Y)
    return out.getvalue()


def likelihood_ascent_table(X, y, lr, steps):
    """Climbs the mean log likelihood, which is the same descent, and prints a ruled table with the accuracy."""
    out = io.StringIO()
    A = np.insert(X, 0, 1, axis=1)
    w = np.zeros(A.shape[1])
    header = "iter | " + " | ".join(f"{'w' + str(j):>9}" for j in range(len(w))) + " | accuracy"
    print(header, "-" * len(header), sep="\n", file=out)
    for it in range(1, steps + 1):
        w += lr * (y - sigmoid(A @ w)) @ A / len(y)
        accuracy = np.mean((A @ w > 0) == y)
        print(f"{it:4d} | " + " | ".join(f"{v:9.5f}" for v in w) + f" | {accuracy:.1%}", file=out)
    return out.getvalue()


def backprop_history_list(X, y, lr, steps):
    """Backpropagates through one neuron with examples in columns and prints the list of [w..., b] at the end."""
    Xt, Y, m = X.T, y.reshape(1, -1), len(y)
    W, b = np.random.RandomState(3).randn(1, len(Xt)) * 0.01, 0.0
    history = []
    for _ in range(steps):
        history.append(np.append(W, b))
        A = sigmoid(W @ Xt + b)
        dA = -(Y / A - (1 - Y) / (1 - A))
        dZ = dA * A * (1 - A)
        W = W - lr * dZ @ Xt.T / m
        b = b - lr * dZ.sum() / m
    return str(history) + "\n"


# ---------------------------------------------------------------- buggy


def wrong_sign(X, y, lr, steps):
    """Subtracts the gradient of the likelihood, y minus p, and so climbs the loss."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.zeros(A.shape[1])
    for i in range(steps):
        theta -= lr * A.T @ (y - sigmoid(A @ theta)) / len(y)
        print(i, theta, file=out)
    return out.getvalue()


def sum_not_mean(X, y, lr, steps):
    """Never divides the gradient by the number of examples."""
    out = io.StringIO()
    w, b = np.zeros(X.shape[1]), 0.0
    for i in range(steps):
        err = sigmoid(X @ w + b) - y
        w -= lr * X.T @ err
        b -= lr * err.sum()
        print(f"step {i + 1}: w = {w}, b = {b}", file=out)
    return out.getvalue()


def no_sigmoid(X, y, lr, steps):
    """Reuses the linear regression hypothesis without applying the sigmoid."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.zeros(A.shape[1])
    history = [theta]
    for _ in range(steps):
        h = A @ theta
        theta = theta - lr * A.T @ (h - y) / len(y)
        history.append(theta)
    np.savetxt(out, history, delimiter=",", fmt="%.8g")
    return out.getvalue()


def extra_sigmoid_derivative(X, y, lr, steps):
    """Multiplies the error by p(1 - p), which gives the gradient of the squared error."""
    out = io.StringIO()
    w, b = np.random.RandomState(0).randn(X.shape[1]) * 0.1, 0.0
    for epoch in range(steps):
        p = sigmoid(X @ w + b)
        delta = (p - y) * p * (1 - p)
        w -= lr * X.T @ delta / len(y)
        b -= lr * delta.mean()
        print(f"Epoch {epoch + 1}/{steps} - loss: {log_loss(y, p):.4f} - weights: {w} - bias: {b:.6f}", file=out)
    return out.getvalue()


def thresholded_predictions(X, y, lr, steps):
    """Computes the error from the predicted classes instead of the probabilities."""
    out = io.StringIO()
    A = add_ones(X)
    w = np.zeros(A.shape[1])
    for _ in range(steps):
        y_pred = (sigmoid(A @ w) >= 0.5).astype(int)
        w -= lr * A.T @ (y_pred - y) / len(y)
        print(np.round(w, 6).tolist(), file=out)
    return out.getvalue()


def bias_never_updated(X, y, lr, steps):
    """Computes db but leaves out the line that updates the bias."""
    out = io.StringIO()
    params = {"w": np.zeros(X.shape[1]), "b": 0.0}
    for _ in range(steps):
        err = sigmoid(X @ params["w"] + params["b"]) - y
        grads = {"dw": X.T @ err / len(y), "db": err.mean()}
        params["w"] = params["w"] - lr * grads["dw"]
        print(params, file=out)
    return out.getvalue()


def gradient_not_reset(X, y, lr, steps):
    """Zeroes the gradient only once, outside the loop, so that all past gradients pile up."""
    out = io.StringIO()
    A = add_ones(X)
    theta, grad = np.zeros(A.shape[1]), np.zeros(A.shape[1])
    for it in range(steps):
        for row, label in zip(A, y, strict=False):
            grad += (sigmoid(row @ theta) - label) * row / len(y)
        theta -= lr * grad
        print(it, *(f"{v:.6f}" for v in theta), sep="\t", file=out)
    return out.getvalue()


def not_simultaneous(X, y, lr, steps):
    """Updates one parameter at a time, recomputing the predictions from the half-updated vector."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.zeros(A.shape[1])
    for it in range(steps):
        for j in range(len(theta)):
            theta[j] -= lr * np.mean((sigmoid(A @ theta) - y) * A[:, j])
        print(f"iter {it}: " + ", ".join(f"theta{j}={v:.6f}" for j, v in enumerate(theta)), file=out)
    return out.getvalue()


def broadcast_error_matrix(X, y, lr, steps):
    """Subtracts flat labels from a column of predictions and averages away the resulting m by m matrix."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.zeros((A.shape[1], 1))
    for _ in range(steps):
        err = sigmoid(A @ theta) - y
        theta -= lr * np.mean(A.T @ err / len(y), axis=1, keepdims=True)
        print(theta.T, file=out)
    return out.getvalue()


def sigmoid_missing_minus(X, y, lr, steps):
    """Writes the sigmoid as 1 / (1 + exp(z))."""
    out = io.StringIO()
    A = np.c_[X, np.ones(len(X))]
    w = np.zeros(A.shape[1])
    for k in range(steps):
        p = 1 / (1 + np.exp(A @ w))
        w = w - lr * (p - y) @ A / len(y)
        if k % 2 == 0:
            print(f"[{k:03d}] weights: {w}", file=out)
    return out.getvalue()


def divides_by_feature_count(X, y, lr, steps):
    """Unpacks the shape the wrong way round and divides by the number of columns."""
    out = io.StringIO()
    A = add_ones(X)
    _n, m = A.shape
    theta = np.zeros(len(A[0]))
    print("iteration," + ",".join(f"theta_{j}" for j in range(len(theta))), file=out)
    for i in range(steps):
        theta -= lr / m * A.T @ (sigmoid(A @ theta) - y)
        print(i + 1, *theta, sep=",", file=out)
    return out.getvalue()


def bias_gradient_summed(X, y, lr, steps):
    """Averages the weight gradient but only sums the bias gradient."""
    w, b = np.zeros(X.shape[1]), 0.0
    history = []
    for i in range(steps):
        dz = sigmoid(X @ w + b) - y
        dw, db = 1 / len(y) * X.T @ dz, np.sum(dz)
        w, b = w - lr * dw, b - lr * db
        history.append({"iter": i, "w": w.tolist(), "b": float(b)})
    return json.dumps(history, indent=2)


def stale_predictions(X, y, lr, steps):
    """Computes the predictions once before the loop and never refreshes them."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.zeros(A.shape[1])
    h = sigmoid(A @ theta)
    for i in range(1, steps + 1):
        theta -= lr * A.T @ (h - y) / len(y)
        if i % 5 == 0:
            print("After", i, "steps theta is", theta, file=out)
    return out.getvalue()


def only_last_example(X, y, lr, steps):
    """Types = for += in the loop over the examples, so that only the last one counts."""
    out = io.StringIO()
    m, n = X.shape
    w, b = np.zeros(n), 0.0
    for it in range(steps):
        dw, db = np.zeros(n), 0.0
        for i in range(m):
            err = sigmoid(X[i] @ w + b) - y[i]
            dw = err * X[i]
            db = err
        w, b = w - lr * dw / m, b - lr * db / m
        print(f"Iteration {it}\n  bias: {b}\n  weights: {w.tolist()}", file=out)
    return out.getvalue()


def skips_first_example(X, y, lr, steps):
    """Copies the sum from i = 1 to m as range(1, m) and misses the first example."""
    out = io.StringIO()
    A, m = add_ones(X), len(y)
    beta = np.zeros(A.shape[1])
    for _ in range(steps):
        grad = sum((sigmoid(A[i] @ beta) - y[i]) * A[i] for i in range(1, m))
        beta = beta - lr * grad / m
        print(" ".join(f"{v:.6e}" for v in beta), file=out)
    return out.getvalue()


def misplaced_bracket(X, y, lr, steps):
    """Closes the sigmoid's bracket too late and takes sigmoid(z - y) as the error."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.zeros(A.shape[1])
    for i in range(steps):
        theta = theta - lr * np.dot(A.T, sigmoid(np.dot(A, theta) - y)) / len(y)
        print(f"{i=} {theta=}", file=out)
    return out.getvalue()


def shuffles_features_only(X, y, lr, steps):
    """Shuffles the rows of X before training without shuffling the labels to match."""
    out = io.StringIO()
    A = add_ones(X)
    np.random.RandomState(7).shuffle(A)
    w = np.zeros(A.shape[1])
    print("Training started...", file=out)
    for epoch in range(steps):
        w -= lr * A.T @ (sigmoid(A @ w) - y) / len(y)
        print(f"INFO:root:epoch={epoch} params={np.round(w, 5)}", file=out)
    print("Done!", file=out)
    return out.getvalue()


def scalar_gradient(X, y, lr, steps):
    """Leaves the axis out of np.mean, so that every parameter moves by the same amount."""
    out = io.StringIO()
    A = add_ones(X)
    theta = np.random.RandomState(5).uniform(-0.3, 0.3, A.shape[1])
    for i in range(steps):
        print(f"{i};" + ";".join(f"{v:.5f}" for v in theta), file=out)
        theta -= lr * np.mean((sigmoid(A @ theta) - y)[:, None] * A)
    return out.getvalue()


def penalty_outside_step(X, y, lr, steps):
    """Leaves the L2 term outside the bracket, where it is added to the weights and not scaled by lr."""
    out = io.StringIO()
    m, lam = len(y), 1.0
    w, b = np.zeros(X.shape[1]), 0.0
    for i in range(steps):
        err = sigmoid(X @ w + b) - y
        w = w - lr * (X.T @ err / m) + lam / m * w
        b = b - lr * err.mean()
        print(f"{i + 1:>3}  intercept: {b:+.4f}  coef: {np.array2string(w, precision=4, separator=', ')}", file=out)
    return out.getvalue()


def reshape_for_transpose(X, y, lr, steps):
    """Fixes a shape error with reshape instead of a transpose, scrambling the features in the gradient."""
    A = add_ones(X)
    m, n = A.shape
    theta = np.zeros(n)
    history = [theta]
    for _ in range(steps):
        theta = theta - lr * A.reshape(n, m) @ (sigmoid(A @ theta) - y) / m
        history.append(theta)
    return str(np.array(history)) + "\n"


RIGHT = {
    "textbook-theta": textbook_theta,
    "separate-w-and-b": separate_w_and_b,
    "pure-python-lists": pure_python_lists,
    "standardised-csv": standardised_csv,
    "ridge-free-intercept": ridge_free_intercept,
    "signed-labels-bias-last": signed_labels_bias_last,
    "float32-json-lines": float32_json_lines,
    "min-max-column-vector": min_max_column_vector,
    "likelihood-ascent-table": likelihood_ascent_table,
    "backprop-history-list": backprop_history_list,
}

BUGGY = {
    "wrong-sign": wrong_sign,
    "sum-not-mean": sum_not_mean,
    "no-sigmoid": no_sigmoid,
    "extra-sigmoid-derivative": extra_sigmoid_derivative,
    "thresholded-predictions": thresholded_predictions,
    "bias-never-updated": bias_never_updated,
    "gradient-not-reset": gradient_not_reset,
    "not-simultaneous": not_simultaneous,
    "broadcast-error-matrix": broadcast_error_matrix,
    "sigmoid-missing-minus": sigmoid_missing_minus,
    "divides-by-feature-count": divides_by_feature_count,
    "bias-gradient-summed": bias_gradient_summed,
    "stale-predictions": stale_predictions,
    "only-last-example": only_last_example,
    "skips-first-example": skips_first_example,
    "misplaced-bracket": misplaced_bracket,
    "shuffles-features-only": shuffles_features_only,
    "scalar-gradient": scalar_gradient,
    "penalty-outside-step": penalty_outside_step,
    "reshape-for-transpose": reshape_for_transpose,
}
