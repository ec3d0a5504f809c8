"""Put the reference's version of some functions into a student's loaded module."""

from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any


def substitute(
    module: dict[str, Any], replacements: Mapping[str, str], public: Sequence[str]
) -> None:
    """Run each replacement's code in a namespace of its own, and bind its function in `module`.

    The `public` names are all that the two share. There they mean the module's versions.
    """

    def shared() -> dict[str, Any]:
        return {name: module[name] for name in public if name in module}

    namespaces = []
    for name, code in replacements.items():
        namespace = {"__name__": module["__name__"], "__file__": module["__file__"], **shared()}
        exec(compile(code, "<reference>", "exec", dont_inherit=True), namespace)
        old, module[name] = module.get(name), namespace[name]
        # If it has another public name too, a test of that name would call the reference.
        if all(old is not other for other in shared().values()):
            _redirect(old, module[name])
        namespaces.append(namespace)
    for namespace in namespaces:
        namespace.update(shared())


def _redirect(old: object, new: object) -> None:
    """Aliases, default arguments and helper modules still hold the old function, so change it."""
    if isinstance(old, FunctionType) and not old.__closure__:
        old.__code__, old.__defaults__ = _forward.__code__, None
        old.__kwdefaults__ = {"_target": new}


def _forward(*args: Any, _target: Any, **kwargs: Any) -> Any:
    return _target(*args, **kwargs)
