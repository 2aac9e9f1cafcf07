"""Recurrent networks and their training. No task is known here."""
