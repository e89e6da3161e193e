"""The 2009 paper's classifier: features ranked by gain ratio, in an SVM."""
