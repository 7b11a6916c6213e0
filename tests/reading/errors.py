"""The ways in which a term or a statement can have no value."""


class Misfit(Exception):
    """The shapes do not fit, at any size."""


class Missing(Exception):
    """A term does not exist in this instance."""


class Unclear(Exception):
    """Rounding hides the answer in this instance; another may do."""


class Beyond(Exception):
    """The reading has no method for this, so it must not call the step true."""
