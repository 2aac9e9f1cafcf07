"""What users call: their arguments, a plan for their data, p-values, intervals, tables and maps."""
