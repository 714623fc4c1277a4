"""The `predictability` command. A command imports its work when it runs, so that `--help` answers at once."""
