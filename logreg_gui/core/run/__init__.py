"""The steps of a run, and the options that it runs under."""
