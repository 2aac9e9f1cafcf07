"""The subcommands of `taskgeom`. Each imports its libraries only when it runs."""
