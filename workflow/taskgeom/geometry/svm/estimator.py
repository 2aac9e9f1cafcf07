"""The library's SVM, as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from taskgeom.geometry.decoding import against_the_rest
from taskgeom.geometry.svm.solver import fit, lies_far


class SVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear support vector machine: hinge loss, an unpenalised intercept, one against the rest.

    For two classes it solves the problem of ``SVC(kernel="linear")``. Unlike `measure_geometry`, it
    neither z-scores the features nor balances the classes.

    Args:
        C: The cost of a trial inside the margin. A smaller one regularises more.

    Attributes:
        classes_: The labels that were seen.
        coef_: The weights, (1, features) for two classes and otherwise (classes, features).
        intercept_: One for each row of the weights.

    Example:
        >>> from taskgeom import SVM
        >>> SVM().fit([[0.0], [1.0], [4.0], [5.0]], ["a", "a", "b", "b"]).predict([[2.0], [3.0]])
        array(['a', 'b'], dtype='<U1')
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the labels ``y`` (trials,) from the patterns ``X`` (trials, features)."""
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class. Give trials of at least two.")
        if not 0 < self.C < np.inf:
            raise ValueError(f"C must be a number above 0, not {self.C!r}.")
        signs = np.where(against_the_rest(labels, len(self.classes_)), 1, -1).astype(np.int8)
        mean = X.mean(axis=0) if lies_far(X) else np.zeros(X.shape[1])
        stack = (X - mean if mean.any() else X)[None]
        fits = fit(stack, signs, self.C)
        self.coef_ = fits.weights(stack)[0]
        self.intercept_ = fits.intercepts[0] - self.coef_ @ mean
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Return signed distances in margins: (trials,), or with more classes (trials, classes)."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        values = X @ self.coef_.T + self.intercept_
        return np.asarray(values if len(self.coef_) > 1 else values[:, 0])

    def predict(self, X: Any) -> NDArray[Any]:
        """Return a label for each row of ``X`` (trials, features)."""
        values = self.decision_function(X)
        chosen = values.argmax(axis=1) if values.ndim > 1 else np.where(values > 0, 1, 0)
        return np.asarray(self.classes_[chosen])
