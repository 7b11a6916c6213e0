"""From files to formulas and prose, as TeX, Pandoc, Quarto, bookdown and MyST read them."""
