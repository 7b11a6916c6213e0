"""Reporting where no command of ours is running: at the end of a script, and after a notebook's cell."""
