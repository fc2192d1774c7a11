#!/bin/sh
# Installs Debian or Ubuntu packages, saying so.
set -eu
echo "Installing system packages with apt: $*" >&2
[ "$(id -u)" -eq 0 ] && as_root="" || as_root="sudo"
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
