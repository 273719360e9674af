"""Are its probabilities right?"""
