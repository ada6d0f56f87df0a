"""Charts on pyqtgraph: what a view describes, the items that draw it, and the widget that shows it."""
