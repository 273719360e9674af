"""Does it rank?"""
