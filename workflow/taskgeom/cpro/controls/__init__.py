"""The target `controls` for study 1: which conclusions survive a harder test?"""
