# Sourced by ./run and ./check: brings .venv in line with uv.lock, writing only to stderr.

export NO_GCE_CHECK="${NO_GCE_CHECK:-true}" ORT_DISABLE_TELEMETRY=1 CHECKPOINT_DISABLE=1
UV_VERSION=0.13.15

find_python() {
  local name
  for name in python3 python3.13 python3.12 python3.11 python; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$name" -c 'import sys; print(sys.executable)'
      return
    fi
  done
  echo "Picoline needs Python 3.11 or newer on PATH." >&2
  return 1
}

install_uv() {
  [ -x "$ROOT/.tools/bin/uv" ] && return
  "$1" -m venv "$ROOT/.tools"
  "$ROOT/.tools/bin/python" -m pip install --quiet --disable-pip-version-check "uv==$UV_VERSION"
}

# set_up NAME [UV SYNC OPTIONS]: does nothing while the lock, the MeSH builder and the checkout's place are unchanged.
set_up() {
  local stamp="$ROOT/.venv/.ready-$1" mesh="$ROOT/shared/picoline/adapters/mesh" wanted python
  shift
  wanted="$ROOT $(cat "$ROOT/uv.lock" "$ROOT/pyproject.toml" "$mesh"/*.py "$mesh"/*.tsv "$mesh/../../language/folding.py" | cksum)"
  [ -f "$stamp" ] && [ -f "$mesh/mesh.sqlite" ] && [ "$(<"$stamp")" = "$wanted" ] && return
  echo "Setting up Picoline's environment…" >&2
  python=$(find_python)
  [ -x "$ROOT/.venv/bin/python" ] && python="$ROOT/.venv/bin/python"
  install_uv "$python" >&2
  env -u VIRTUAL_ENV UV_PROJECT_ENVIRONMENT="$ROOT/.venv" "$ROOT/.tools/bin/uv" sync --project "$ROOT" \
    --python "$python" --quiet --frozen --inexact --compile-bytecode "$@" >&2
  # Commands that need no MeSH still run; the next start tries again.
  "$ROOT/.venv/bin/python" -P -m picoline.adapters.mesh >&2 || return 0
  echo "$wanted" >"$stamp"
}
