"""Checking a file or a course, and saying what was found: for the command line, editors and the web page."""
