"""The target `people`: do people do C-PRO as the networks do?"""
