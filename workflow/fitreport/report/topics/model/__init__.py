"""What is the model?"""
