#!/usr/bin/env bash
# Runs some commands and the quick tests with Windows' own Python, under Wine.
# Needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32, and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

work="${XDG_CACHE_HOME:-$HOME/.cache}/showonce-tests/wine"
export WINEPREFIX="$work/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=;ucrtbase=n,b"
python="$work/python/python.exe"

if [ ! -f "$python" ]; then
  micromamba create --quiet --yes --prefix "$work/python" --platform win-64 --channel conda-forge python=3.11
  # Wine 8 lacks this library, which every Rust extension imports.
  echo 'int __stdcall SystemFunction036(void *, unsigned long);
    __declspec(dllexport) int ProcessPrng(void *to, unsigned long long size) { return SystemFunction036(to, size); }' |
    x86_64-w64-mingw32-gcc -shared -x c - -o "$work/python/bcryptprimitives.dll" -ladvapi32
fi
.venv/bin/uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
  --target "$work/python/Lib/site-packages" --constraint constraints.txt --reinstall-package showonce \
  '.[dev,local,voice]'

run() { true | wine "$python" "$@" 2>&1 | cat; }  # Wine gives Python no handle for a plain file

export WINEPATH="$work/python/Library/bin;$work/python/Lib/site-packages/bin"  # the second has the sandbox
wine winecfg -v win10
cp "$work/python/bcryptprimitives.dll" "$WINEPREFIX/drive_c/windows/system32/"
export SHOWONCE_HOME='C:\Büro 商品\home'
for command in --version list runs network "schedule list"; do
  # shellcheck disable=SC2086
  run -m showonce.app $command
done
unset SHOWONCE_HOME
run -m pytest -q -m "not slow" -p no:cacheprovider --ignore tests/end_to_end "$@"
