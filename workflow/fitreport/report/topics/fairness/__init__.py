"""How does each group fare against its reference?"""
