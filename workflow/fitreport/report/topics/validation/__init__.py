"""Does it hold on new rows?"""
