"""What does the model say of each term and predictor?"""
