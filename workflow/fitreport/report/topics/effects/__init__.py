"""What does the model say of each predictor?"""
