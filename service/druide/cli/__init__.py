"""The `druide` command."""
