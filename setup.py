"""Lists the packages. Everything else about the build is in pyproject.toml."""

from setuptools import find_packages, setup

# Other distributions own these three top-level names, so they are installed inside lexiplug.
NESTED = ("migrations", "trainer", "tui")

nested = find_packages(include=[f"{name}*" for name in NESTED])
setup(
    packages=find_packages(include=["lexiplug*"]) + [f"lexiplug.{name}" for name in nested],
    package_dir={"lexiplug": "lexiplug"} | {f"lexiplug.{name}": name for name in NESTED},
)
