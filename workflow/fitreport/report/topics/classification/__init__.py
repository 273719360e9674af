"""What does it flag, and how often rightly?"""
