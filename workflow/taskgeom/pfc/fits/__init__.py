"""The target `fits`: which agent describes each person?"""
