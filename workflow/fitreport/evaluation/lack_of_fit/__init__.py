"""Where does it not fit, and what mends it? `subjects.lack_of_fit` is the way in."""
