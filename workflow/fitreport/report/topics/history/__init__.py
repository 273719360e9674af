"""How has it fared over time?"""
