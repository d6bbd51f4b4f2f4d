"""Everything that a coach or a customer sees: one file a subject, its views beside its buttons.

Importing a file registers its views, actions and commands.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
