"""How does it do across centres?"""
