"""The linear SVM: a batched solver, and the classifiers that are built on it."""
