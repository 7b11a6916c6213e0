"""Finding proofs, by any means. Nothing here is trusted: each fact is made by a lemma of the kernel."""
