"""The command line: arguments, reports and watching."""
