"""Which rows is it judged on?"""
