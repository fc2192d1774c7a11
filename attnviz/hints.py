"""Commands that a message tells the user to run. They work in cmd.exe and in a Unix shell."""

import re
import sys
from importlib.metadata import distribution

from attnviz.errors import InputError


def quoted(argument: object) -> str:
    """Puts a path or a package's name in double quotes, which both kinds of shell understand.

    A plain one is left bare, because PowerShell will not run a program whose name is in quotes.
    """
    return str(argument) if re.fullmatch(r"[\w@:.+\\/-]+", str(argument)) else f'"{argument}"'


def needs_extra(what: str, extra: str) -> InputError:
    """The error to raise when `what`, such as an option, lacks the packages of an extra."""
    package = distribution("attnviz")
    installer = (package.read_text("INSTALLER") or "").strip()
    command = install_command(
        _packages_of(extra, package.requires or []), installer, sys.executable
    )
    return InputError(f"{what} needs the optional extra “{extra}”. Install it with:\n  {command}")


def install_command(packages: list[str], installer: str, python: str) -> str:
    """The command that adds packages to this Python, with the tool that installed attnviz.

    It names an extra's own packages. Asking for attnviz[voice] instead could send the tool to a
    registry for attnviz itself, which was installed from a folder, a wheel or git.
    """
    wanted = " ".join(map(quoted, packages))
    if installer == "uv":  # its environments have no pip
        return f"uv pip install --python {quoted(python)} {wanted}"
    return f"{quoted(python)} -m pip install {wanted}"


def _packages_of(extra: str, requirements: list[str]) -> list[str]:
    marked = (requirement.partition(";") for requirement in requirements)
    return [package for package, _, marker in marked if f'extra == "{extra}"' in marker]
