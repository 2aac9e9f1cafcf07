"""Fetching the authors' data."""
