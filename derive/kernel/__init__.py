"""The trusted part: only what is here can make a fact. `derive rules` lists its theorems and rules."""
