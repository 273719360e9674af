"""Is it alike in all groups?"""
