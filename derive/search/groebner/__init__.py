"""A noncommutative Gröbner basis of what is known to be 0, completed only as far as a goal needs."""
