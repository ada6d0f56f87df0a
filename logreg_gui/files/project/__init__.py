"""`.logreg` projects and their recovery copies."""
