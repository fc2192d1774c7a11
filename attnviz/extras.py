"""Says how to install an optional extra, in a command that fits how attnviz was installed."""

import re
import sys
from importlib.metadata import distribution

from attnviz.errors import InputError


def needs_extra(what: str, extra: str) -> InputError:
    """The error to raise when `what`, such as an option, lacks the packages of an extra."""
    package = distribution("attnviz")
    installer = (package.read_text("INSTALLER") or "").strip()
    command = install_command(
        _packages_of(extra, package.requires or []), installer, sys.executable
    )
    return InputError(f"{what} needs the optional extra “{extra}”. Install it with:\n  {command}")


def install_command(packages: list[str], installer: str, python: str) -> str:
    """A command that means the same in cmd.exe as in a Unix shell.

    It names the extra's own packages. Asking for attnviz[voice] instead could send the installer
    to a registry for attnviz itself, which was installed from a folder, a wheel or git.
    """
    # Both kinds of shell understand double quotes. PowerShell will not run a quoted name, and so
    # Python's path is quoted only if it must be.
    if not re.fullmatch(r"[\w@:.+\\/-]+", python):
        python = f'"{python}"'
    wanted = " ".join(f'"{package}"' for package in packages)
    if installer == "uv":  # its environments have no pip
        return f"uv pip install --python {python} {wanted}"
    return f"{python} -m pip install {wanted}"


def _packages_of(extra: str, requirements: list[str]) -> list[str]:
    marked = (requirement.partition(";") for requirement in requirements)
    return [package for package, _, marker in marked if f'extra == "{extra}"' in marker]
