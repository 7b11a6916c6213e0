"""How the kernel shows a limit. All of it is trusted."""
