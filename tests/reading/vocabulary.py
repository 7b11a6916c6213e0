"""The documented names, as the subjects register them."""

MEANINGS = {}  # name -> {option or None: function}


def public(name=None, *, option=None):
    """Register a name of the language: `inv`, a method `doc.random`, or an operation of Python, `term.add`.

    With `option`, the function takes only the calls that pass this keyword. So a new subject can extend an old name.
    """

    def register(meaning):
        options = MEANINGS.setdefault(name or meaning.__name__, {})
        assert option not in options, f"{name or meaning.__name__} has two meanings"
        options[option] = meaning
        return meaning

    return register


def lookup(name):
    options = MEANINGS[name]
    if list(options) == [None]:
        return options[None]

    def dispatch(*arguments, **keywords):
        option = next((keyword for keyword in keywords if keyword in options), None)
        return options[option](*arguments, **keywords)

    return dispatch


def star_import():
    return {name: lookup(name) for name in MEANINGS if "." not in name}
