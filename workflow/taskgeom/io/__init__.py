"""Files: users' tables and arrays, the workflow's own tables, and downloads."""
