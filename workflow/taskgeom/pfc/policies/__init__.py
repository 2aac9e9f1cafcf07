"""The target `policies`: does a factorised code make networks flexible and stable?"""
