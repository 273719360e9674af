"""Does it keep to its limits?"""
