"""Write a derivation once: every step is proved for all sizes, and the same terms print as a handout."""

# Nothing is imported until a name is used, so that `derive --help` starts at once.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from derive.language import *  # noqa: F403
else:

    def __getattr__(name):
        if name == "__all__" or name[0] != "_":
            from importlib import import_module

            # Asking for a subpackage, as `from derive import cli` does, must fall through to the import system.
            if name not in _PACKAGES and name in (*(language := import_module("derive.language")).__all__, "__all__"):
                return getattr(language, name)
        raise AttributeError(f"module 'derive' has no attribute {name!r}")


_PACKAGES = ("cli", "document", "kernel", "language", "models", "notes", "refute", "render", "search", "terms")
__version__ = "1.0.0"
