"""Where does a model of several classes not fit, and what mends it? `subjects.lack_of_fit` is the way in."""
