"""The target `replication`: does study 2's behaviour come back in other people?"""
