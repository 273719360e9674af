"""Does acting on it help?"""
