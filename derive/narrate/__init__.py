"""Writing the lines between two terms as a lecturer would. Nothing here is trusted: the kernel checks each line."""
