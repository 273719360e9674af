"""Where does it not fit, and what mends it?"""
