"""The command line: a thin module a command.

Only the module of the command that is named gets imported, so that --help is quick.
"""
