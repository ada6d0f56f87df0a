"""Model-written right descents as students might write them, with no knowledge of the checker."""

import csv
import io
import json
import logging
import math
import random

import numpy as np
import pandas as pd


def coursera_w_and_b(X, y, lr, steps):
    """Loops over examples with separate w and b from zeros, printing about ten progress lines and the last one."""

    def compute_gradient(w, b):
        dj_dw, dj_db = np.zeros(n), 0.0
        for i in range(m):
            err_i = 1 / (1 + np.exp(-(np.dot(X[i], w) + b))) - y[i]
            dj_dw += err_i * X[i]
            dj_db += err_i
        return dj_dw / m, dj_db / m

    def compute_cost(w, b):
        f_wb = 1 / (1 + np.exp(-(X @ w + b)))
        return np.sum(-y * np.log(f_wb) - (1 - y) * np.log(1 - f_wb)) / m

    out = io.StringIO()
    m, n = X.shape
    w, b = np.zeros(n), 0.0
    for i in range(steps):
        dj_dw, dj_db = compute_gradient(w, b)
        w = w - lr * dj_dw
        b = b - lr * dj_db
        if i % math.ceil(steps / 10) == 0 or i == steps - 1:
            print(f"Iteration {i:4d}: Cost {compute_cost(w, b):8.4f}   w: {w}, b: {b: .5e}", file=out)
    print(f"\nupdated parameters: w:{w}, b:{b}", file=out)
    return out.getvalue()


def octave_column_theta(X, y, lr, steps):
    """Ports an Octave exercise, with sample-std scaling, lambda = 1 off the intercept and theta shown as a column."""
    m, n = X.shape
    X_norm = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    A = np.hstack([np.ones((m, 1)), X_norm])
    Y = y.reshape(m, 1)
    theta = np.zeros((n + 1, 1))
    lam = 1
    text = f"Normalizing Features ...\nRunning gradient descent (alpha = {lr}, lambda = {lam}) ...\n"
    for it in range(1, steps + 1):
        h = 1 / (1 + np.exp(-A @ theta))
        temp = theta.copy()
        temp[0] = 0
        theta = theta - lr * (A.T @ (h - Y) / m + lam / m * temp)
        text += f"iter = {it}\ntheta =\n\n" + "".join(f"{t:11.6f}\n" for t in theta[:, 0]) + "\n"
    return text + "Program paused. Press enter to continue.\n"


def german_semicolon_csv(X, y, lr, steps):
    """Saves every step for German Excel, with semicolons, decimal commas and the intercept after the weights."""
    anzahl, merkmale = X.shape
    daten = np.column_stack([X, np.ones(anzahl)])
    gewichte = np.zeros(merkmale + 1)
    zeilen = []
    for schritt in range(steps + 1):
        z = daten @ gewichte
        zeilen.append([schritt, *gewichte, np.mean(np.logaddexp(0, z) - y * z)])
        if schritt < steps:
            gewichte = gewichte - lr * daten.T @ (1 / (1 + np.exp(-z)) - y) / anzahl
    spalten = ["Schritt", *[f"Gewicht {j + 1}" for j in range(merkmale)], "Achsenabschnitt", "Verlust"]
    return pd.DataFrame(zeilen, columns=spalten).to_csv(sep=";", decimal=",", index=False, float_format="%.6f")


def chinese_float32_tensors(X, y, lr, steps):
    """Works in float32 from small random weights and prints tensor-style lines in Chinese every fifth epoch."""
    features, labels = X.astype(np.float32), y.astype(np.float32)
    w = np.random.RandomState(2023).normal(0, 0.01, X.shape[1]).astype(np.float32)
    b = np.zeros(1, dtype=np.float32)

    def show(v):
        return "tensor([" + ", ".join(f"{a:.4f}" for a in v) + "])"

    lines = [f"开始训练，学习率：{lr}，样本数：{len(y)}", f"初始参数：权重 w={show(w)}，偏置 b={show(b)}"]
    for epoch in range(steps):
        y_hat = 1 / (1 + np.exp(-(features @ w + b)))
        loss = -np.mean(labels * np.log(y_hat) + (1 - labels) * np.log(1 - y_hat))
        w -= lr * features.T @ (y_hat - labels) / len(labels)
        b -= lr * (y_hat - labels).mean()
        if (epoch + 1) % 5 == 0:
            lines.append(f"第{epoch + 1}轮，损失：{loss:.4f}，权重 w={show(w)}，偏置 b={show(b)}")
    return "\n".join([*lines, "训练完成！"]) + "\n"


def plain_lists_first_year(X, y, lr, steps):
    """Uses only lists and math from a uniform random start, telling each pass in a sentence with rounded numbers."""
    rows = [[1.0, *row] for row in X.tolist()]
    answers = y.tolist()
    dice = random.Random(7)
    coefs = [dice.uniform(-0.5, 0.5) for _ in rows[0]]
    story = "My starting coefficients are " + str([round(c, 4) for c in coefs]) + "\n"
    for count in range(steps):
        totals = [0.0] * len(coefs)
        right = 0
        for row, answer in zip(rows, answers, strict=False):
            guess = 1 / (1 + math.exp(-sum(c * v for c, v in zip(coefs, row, strict=False))))
            if round(guess) == answer:
                right += 1
            for k in range(len(coefs)):
                totals[k] += (guess - answer) * row[k]
        coefs = [c - lr * t / len(rows) for c, t in zip(coefs, totals, strict=False)]
        story += f"On pass {count + 1} I got {right} out of {len(rows)} right, "
        story += f"and now the coefficients are {[round(c, 4) for c in coefs]}\n"
    return story + "Done!!\n"


def statistics_beta_table(X, y, lr, steps):
    """Centres the covariates, follows the mean score and prints an R-like table of betas with the deviance."""
    design = pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(X.shape[1])])
    design = design - design.mean()
    design.insert(0, "(Intercept)", 1.0)
    beta = pd.Series(0.0, index=design.columns)
    beta["(Intercept)"] = np.log(y.mean() / (1 - y.mean()))
    trace = []
    for _ in range(steps + 1):
        mu = 1 / (1 + np.exp(-design.dot(beta)))
        trace.append({**beta, "deviance": -2 * np.sum(y * np.log(mu) + (1 - y) * np.log(1 - mu))})
        beta = beta + lr * design.T.dot(y - mu) / len(y)
    table = pd.DataFrame(trace, index=range(1, steps + 2)).to_string(float_format="{:.7f}".format)
    return f"Family: binomial, link: logit (covariates centred)\n\n{table}\n"


def json_lines_weight_decay(X, y, lr, steps):
    """Standardises, keeps parameters in a dictionary with weight decay 0.01 and writes one JSON record a step."""
    inputs = (X - X.mean(0)) / X.std(0)
    params = {"bias": 0.0, "weights": np.random.default_rng(42).normal(size=X.shape[1]) / np.sqrt(X.shape[1])}
    config = {"lr": lr, "max_steps": steps, "weight_decay": 0.01, "scaler": "standard", "seed": 42}
    records = [{"event": "start", "config": config}]
    for step in range(1, steps + 1):
        logits = inputs @ params["weights"] + params["bias"]
        delta = (0.5 * (1 + np.tanh(logits / 2)) - y) / len(y)
        grads = {"bias": delta.sum(), "weights": inputs.T @ delta + config["weight_decay"] * params["weights"]}
        params = {name: value - lr * grads[name] for name, value in params.items()}
        metrics = {"bce": float(np.mean(np.logaddexp(0, logits) - y * logits)), "acc": np.mean((logits > 0) == y)}
        records.append({"step": step, "metrics": metrics, "params": {k: v.tolist() for k, v in params.items()}})
    return "".join(json.dumps(record) + "\n" for record in records)


def russian_margins(X, y, lr, steps):
    """Recodes labels to -1 and +1, descends on margins with the constant last and logs each step in Russian."""
    signs = 2 * y - 1
    objects = np.c_[X, np.ones(len(X))]
    w = np.zeros(objects.shape[1])
    lines = [f"Градиентный спуск, шаг k = {lr}, объектов: {len(X)}"]
    for t in range(1, steps + 1):
        margins = signs * (objects @ w)
        w_new = w + lr * np.mean(objects * (signs / (1 + np.exp(margins)))[:, None], axis=0)
        distance = np.linalg.norm(w_new - w)
        w = w_new
        q = np.mean(np.log1p(np.exp(-signs * (objects @ w))))
        vector = "; ".join(f"{v:.5f}" for v in w)
        lines.append(f"Итерация №{t}: веса = ({vector}), Q(w) = {q:.5f}, ||Δw|| = {distance:.2e}")
    return "\n".join(lines) + "\n"


def spanish_minmax_blocks(X, y, lr, steps):
    """Scales to [0, 1], starts from ones and prints a Spanish block with one theta a line every ten iterations."""
    datos = np.insert((X - X.min(axis=0)) / np.ptp(X, axis=0), 0, 1, axis=1)
    theta = np.ones(datos.shape[1])
    salida = ["Práctica 2: regresión logística (normalización min-max)"]
    for iteracion in range(steps + 1):
        h = 1 / (1 + np.exp(-datos.dot(theta)))
        if iteracion % 10 == 0 or iteracion == steps:
            salida.append(f"========== Iteración {iteracion} de {steps} ==========")
            salida += [f"  θ{j} = {valor:.6f}" for j, valor in enumerate(theta)]
            salida.append(f"  Coste: {-np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)):.4f}")
            salida.append(f"  Aciertos: {100 * np.mean((h >= 0.5) == y):.1f} %")
        theta = np.array([theta[j] - lr * np.mean((h - y) * datos[:, j]) for j in range(len(theta))])
    return "\n".join(salida) + "\n"


def savetxt_history(X, y, lr, steps):
    """Fills a history matrix in a physics-lab way and saves it with numpy.savetxt, with no header or step column."""
    A = np.vstack([np.ones(len(y)), X.T])
    p = np.zeros((steps + 1, len(A)))
    for k in range(steps):
        residual = 1 / (1 + np.exp(-p[k] @ A)) - y
        p[k + 1] = p[k] - lr * np.einsum("ij,j->i", A, residual) / y.size
    file = io.StringIO()
    np.savetxt(file, p)
    return file.getvalue()


def estimator_with_logging(X, y, lr, steps):
    """Wraps the descent in a scikit-learn-like class that reports every second epoch through the logging module."""
    stream = io.StringIO()
    handler = logging.StreamHandler(stream)
    handler.setFormatter(logging.Formatter("%(asctime)s - %(name)s - %(levelname)s - %(message)s"))
    logger = logging.Logger("hw3.logreg", logging.INFO)
    logger.addHandler(handler)

    class MyLogisticRegression:
        def predict_proba(self, data):
            return 1 / (1 + np.exp(-np.clip(data @ self.coef_.T + self.intercept_, -250, 250))).ravel()

        def fit(self, data, target):
            self.coef_, self.intercept_ = np.zeros((1, data.shape[1])), np.zeros(1)
            logger.info("Fitting on %d samples, %d features, eta=%g", *data.shape, lr)
            for epoch in range(1, steps + 1):
                errors = target - self.predict_proba(data)
                self.coef_ += lr * errors @ data / len(target)
                self.intercept_ += lr * errors.mean()
                if epoch % 2 == 0:
                    logger.info("Epoch [%d/%d] intercept_=%r coef_=%r", epoch, steps, self.intercept_, self.coef_)
            logger.info("Finished, train accuracy %.3f", np.mean((self.predict_proba(data) > 0.5) == target))

    MyLogisticRegression().fit(X, y)
    return stream.getvalue()


def french_latex_table(X, y, lr, steps):
    """Centres and reduces the data, and writes the first five steps and each tenth as a French LaTeX table."""
    m, n = X.shape
    Z = (X - np.mean(X, axis=0)) / np.std(X, axis=0)
    poids, biais = np.full(n, 0.1), 0.1
    entete = ["Itération $k$", "$b$", *[f"$w_{j + 1}$" for j in range(n)], "Coût"]
    lignes = [r"\begin{tabular}{|" + "c|" * (n + 3) + "}", r"\hline", " & ".join(entete) + r" \\ \hline"]
    for k in range(steps + 1):
        a = 1 / (1 + np.exp(-Z.dot(poids) - biais))
        if k <= 5 or k % 10 == 0 or k == steps:
            cout = -np.log(np.where(y == 1, a, 1 - a)).mean()
            lignes.append(" & ".join([str(k), *[f"{v:.4f}".replace(".", ",") for v in (biais, *poids, cout)]]) + r" \\")
        poids, biais = poids - lr / m * Z.T.dot(a - y), biais - lr / m * np.sum(a - y)
    return "\n".join([*lignes, r"\hline", r"\end{tabular}"]) + "\n"


def one_neuron_with_gradients(X, y, lr, steps):
    """Treats the model as one neuron with examples in columns, printing the column W, b and their gradients."""
    A0, Y = X.T, y.reshape(1, -1)
    m = A0.shape[1]
    W, b = np.random.RandomState(1).randn(A0.shape[0], 1) * 0.01, 0.0
    out = io.StringIO()
    print("X shape:", A0.shape, " Y shape:", Y.shape, file=out)
    for i in range(steps):
        A = 1 / (1 + np.exp(-(np.dot(W.T, A0) + b)))
        cost = -np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / m
        dW, db = np.dot(A0, (A - Y).T) / m, np.sum(A - Y) / m
        if i % 4 == 0:
            print(f"Cost after iteration {i}: {cost:f}\nW = {W}\nb = {b}\ndW = {dW}\ndb = {db}\n", file=out)
        W, b = W - lr * dW, b - lr * db
    return out.getvalue()


def japanese_boundary_equation(X, y, lr, steps):
    """Follows the PRML notation and prints each step in Japanese as the linear predictor, to three decimals."""
    Phi = np.concatenate([np.ones((len(X), 1)), X], axis=1)
    w = np.random.RandomState(0).rand(Phi.shape[1])
    log = [f"課題3 ロジスティック回帰（最急降下法, η={lr}）"]
    for tau in range(1, steps + 1):
        w = w - lr * sum((1 / (1 + np.exp(-w @ phi)) - t) * phi for phi, t in zip(Phi, y, strict=False)) / len(y)
        error = np.mean(np.logaddexp(0, Phi @ w) - y * (Phi @ w))
        terms = "".join(f" {'-' if v < 0 else '+'} {abs(v):.3f}*x{j}" for j, v in enumerate(w[1:], start=1))
        log.append(f"{tau}回目: z = {w[0]:.3f}{terms}  (交差エントロピー誤差 {error:.4f})")
    return "\n".join(log) + "\n"


def brazilian_tidy_ridge(X, y, lr, steps):
    """Penalises every coefficient with L2 of 0.1 and saves a Portuguese long-form TSV with one parameter a row."""
    matriz = np.hstack((np.ones((X.shape[0], 1)), X))
    nomes = ["intercepto"] + [f"atributo_{j}" for j in range(1, matriz.shape[1])]
    pesos = np.zeros(len(nomes))
    regularizacao = 0.1
    arquivo = io.StringIO()
    arquivo.write(f"# taxa de aprendizado = {lr}, regularização L2 = {regularizacao}\r\n")
    escritor = csv.writer(arquivo, delimiter="\t")
    escritor.writerow(["época", "parâmetro", "valor"])
    for epoca in range(1, steps + 1):
        erro = y - 1 / (1 + np.exp(-matriz @ pesos))
        pesos = (1 - lr * regularizacao) * pesos + lr * (erro @ matriz) / len(y)
        escritor.writerows([epoca, nome, f"{valor:.6g}"] for nome, valor in zip(nomes, pesos, strict=False))
    return arquivo.getvalue()


RIGHT = {
    "coursera-w-and-b": coursera_w_and_b,
    "octave-column-theta": octave_column_theta,
    "german-semicolon-csv": german_semicolon_csv,
    "chinese-float32-tensors": chinese_float32_tensors,
    "plain-lists-first-year": plain_lists_first_year,
    "statistics-beta-table": statistics_beta_table,
    "json-lines-weight-decay": json_lines_weight_decay,
    "russian-margins": russian_margins,
    "spanish-minmax-blocks": spanish_minmax_blocks,
    "savetxt-history": savetxt_history,
    "estimator-with-logging": estimator_with_logging,
    "french-latex-table": french_latex_table,
    "one-neuron-with-gradients": one_neuron_with_gradients,
    "japanese-boundary-equation": japanese_boundary_equation,
    "brazilian-tidy-ridge": brazilian_tidy_ridge,
}
