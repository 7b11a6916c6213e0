"""Textbook lemmas, one file a subject. Each docstring states the lemma; `require` and `need` are its conditions."""
