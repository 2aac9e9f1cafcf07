"""Measures of geometry. Arrays and labels go in, numbers come out; neither study is known here."""
