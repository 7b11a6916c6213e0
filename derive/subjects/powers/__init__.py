"""Powers, products over an index, logarithms and exponentials."""
