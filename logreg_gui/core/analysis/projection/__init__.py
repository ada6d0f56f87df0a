"""Ways to draw rows of any width on a plane, with the scores that a classifier gives each place."""
