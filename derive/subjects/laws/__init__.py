"""Laws and independence; the normal, χ², t and F laws."""
