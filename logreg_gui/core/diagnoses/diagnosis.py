from logreg_gui.core.rounding import round_down as round_down  # GOING
