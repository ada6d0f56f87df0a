"""The convergence debugger: what is wrong with a run, as codes and numbers, and the options that mend it."""
