"""The command line: a thin module a command.

A command imports what it needs inside its function, so that --help is quick.
"""
