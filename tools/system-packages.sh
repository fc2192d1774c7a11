#!/bin/sh
# Installs what pip cannot: pycairo and ManimPango compile against the Cairo and Pango headers.
set -eu
python=$1
missing=""

"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
    echo "attnviz needs Python 3.11 or newer. Name one with: make PYTHON=python3.12" >&2
    exit 1
}
version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')

command -v pkg-config >/dev/null || missing="$missing pkg-config"
pkg-config --exists cairo 2>/dev/null || missing="$missing libcairo2-dev"
pkg-config --exists pangocairo 2>/dev/null || missing="$missing libpango1.0-dev"
# Debian splits these two from Python itself.
[ -f "$headers/Python.h" ] || missing="$missing python$version-dev"
"$python" -c 'import ensurepip' 2>/dev/null || missing="$missing python$version-venv"
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    cat >&2 <<TEXT
attnviz needs pkg-config and the headers of Cairo, Pango and Python. Install them, then run make again:
  Fedora  sudo dnf install pkgconf cairo-devel pango-devel python3-devel
  Arch    sudo pacman -S pkgconf cairo pango
  macOS   brew install pkgconf cairo pango
TEXT
    exit 1
fi

sh "$(dirname "$0")/apt-install.sh" $missing
