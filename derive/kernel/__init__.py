"""The trusted part: only what is here can make a fact. `docs/kernel.md` lists its lemmas."""
