"""`derive init`: a model, drafted from the notes for their author to correct."""
