import pkgutil
from importlib import import_module


def import_submodules(package: str) -> None:
    """For packages whose modules register themselves, as jobs and admin pages do."""
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
