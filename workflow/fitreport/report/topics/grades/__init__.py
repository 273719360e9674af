"""Does each rating grade hold?"""
