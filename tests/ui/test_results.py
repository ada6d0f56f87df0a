"""A result in the window and in a notebook."""

from numpy.testing import assert_allclose
from samples import clouds
from sklearn.linear_model import LogisticRegression

import logreg_gui as lg


def test_an_explained_fit_is_pinned_beside_its_optimum(qapp):
    X, y = clouds()
    explained = lg.explain(LogisticRegression(tol=0.2).fit(X, y), X, y)
    window = explained.show(block=False)
    (pin,) = window.store.document.pins
    assert pin.name == "scikit-learn" and pin.result.cost > window.result.cost + 1e-4
    assert_allclose(pin.result.theta, explained.theta)
    assert_allclose(window.result.cost, explained.best_cost)
    window.close()


def test_a_notebook_gets_the_picture_and_the_table(qapp):
    html = lg.fit(*clouds())._repr_html_()
    assert html.startswith('<img src="data:image/png;base64,iVBOR') and "<table>" in html
