"""Terms and statements as boxes, in a notation."""
