"""Controls that know nothing of logistic regression."""
