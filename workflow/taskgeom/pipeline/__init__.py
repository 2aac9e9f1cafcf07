"""What the Snakefile needs. Imports stay light here: Snakemake loads this on every call."""
