"""The target `readings`: do study 1's claims come back if its paper is read otherwise?"""
