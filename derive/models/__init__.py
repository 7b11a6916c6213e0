"""Statistical models, ready to use in a handout."""

from derive.models.linear import LinearModel

__all__ = ["LinearModel"]
