"""Write a derivation once: every step is proved for all sizes, and the same terms print as a handout."""

# Nothing is imported until a name is used, so that `derive --help` starts at once.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from derive.language import *  # noqa: F403
else:

    def __getattr__(name):
        from importlib import import_module
        from importlib.util import find_spec

        # Asking for a subpackage, as `from derive import cli` does, must fall through to the import system.
        if name == "__all__" or (name.isidentifier() and name[0] != "_" and not find_spec(f"derive.{name}")):
            language = import_module("derive.language")
            if name == "__all__" or name in language.__all__:
                globals().update({each: getattr(language, each) for each in language.__all__})
                return getattr(language, name)
        raise AttributeError(f"module 'derive' has no attribute {name!r}")


__version__ = "2.0.0"
