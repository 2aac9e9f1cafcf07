"""The target `controls` for study 2: which conclusions survive a harder test?"""
