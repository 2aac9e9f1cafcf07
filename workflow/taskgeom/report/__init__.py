"""The papers' claims, the verdicts on them, and the report's page."""
