"""The command line: arguments, messages and exit statuses. One module per subcommand."""
