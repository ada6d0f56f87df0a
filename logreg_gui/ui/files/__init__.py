"""Opening, saving and recovering, as the window offers them."""
