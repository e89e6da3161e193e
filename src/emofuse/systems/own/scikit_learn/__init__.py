"""Any scikit-learn classifier, named by its import path."""
