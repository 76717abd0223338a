#!/bin/sh
# Installs what is missing of the parts that are named: npm, gym, wasm, linters, browser, redis, zip, model, peers,
# traces, python, micromamba, wordpress.
# make runs it, with $SUREFOOT_TOOLS/bin first on the PATH. With INSTALL=no, it names a missing tool and installs none.
set -eu

RUST=1.96.0
WASM_PACK=0.14.0
BINARYEN=121
AGENT_BROWSER_VERSION=0.41.2
TARGET=wasm32-unknown-unknown

has() { command -v "$1" >/dev/null 2>&1; }
fail() { echo "$1" >&2; exit 1; }

installing() {
  [ "${INSTALL:-yes}" = yes ] || fail "$1 is missing: run 'make setup-$part' in $PWD"
  echo "Installing $1" >&2
}

can_apt() { has apt-get && [ "$(id -u)" = 0 ]; }

apt_install() {
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
}

npm_packages() {
  has npm && node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b < 20012 ? 1 : 0)' ||
    fail "Node.js 20.12 or later, with npm, is missing: see https://nodejs.org"
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund && cp package-lock.json node_modules/.installed)
}

has_wasm_target() { has rustc && [ -d "$(rustc --print target-libdir --target $TARGET)" ]; }

wasm() {
  if ! has_wasm_target; then
    installing "Rust's $TARGET target"
    # micromamba first: it brings wasm-pack and binaryen ready-built, and works where rustup cannot download.
    if has micromamba; then
      verb=create
      [ ! -d "$SUREFOOT_TOOLS/conda-meta" ] || verb=install
      micromamba $verb --yes --quiet --prefix "$SUREFOOT_TOOLS" --channel conda-forge \
        rust=$RUST rust-std-$TARGET=$RUST wasm-pack binaryen=$BINARYEN
      hash -r
    elif has rustup; then
      rustup target add $TARGET
    else
      fail "Rust with the $TARGET target is missing: see https://rustup.rs"
    fi
  fi
  if ! has wasm-pack; then
    installing wasm-pack
    cargo install wasm-pack --version $WASM_PACK --locked --debug --root "$SUREFOOT_TOOLS"
  fi
  # Older versions refuse one of the features that rustc uses.
  if ! wasm2js --help 2>/dev/null | grep -q bulk-memory-opt; then
    installing "binaryen $BINARYEN"
    npm install --global --no-audit --no-fund --prefix "$SUREFOOT_TOOLS" binaryen@$BINARYEN.0.0
  fi
  # The program must be the very version of the crate.
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
    installing "wasm-bindgen $bindgen"
    cargo install wasm-bindgen-cli --version "$bindgen" --locked --debug --bin wasm-bindgen --root "$SUREFOOT_TOOLS"
  fi
}

linters() {
  cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
  has rustup || fail "rustfmt or clippy is missing: install both for your Rust"
  installing "rustfmt and clippy"
  rustup component add rustfmt clippy
}

browser() {
  [ -z "${SUREFOOT_BROWSER:-}" ] || return 0
  for name in chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    has "$name" && return
  done
  can_apt || fail "Chromium or Chrome is missing: install one, or name it in SUREFOOT_BROWSER"
  installing Chromium
  apt_install chromium fonts-liberation
}

# For the stores' tests, which make their TLS certificates with openssl.
redis() {
  has redis-server && has openssl && return
  installing "Redis and OpenSSL"
  if has micromamba; then
    # Apart from the toolchain, so that its libraries cannot disturb the compiler's.
    micromamba create --yes --quiet --prefix "$SUREFOOT_TOOLS-redis" --channel conda-forge redis-server openssl
    mkdir -p "$SUREFOOT_TOOLS/bin"
    for name in redis-server openssl; do
      has $name || ln -sf "$SUREFOOT_TOOLS-redis/bin/$name" "$SUREFOOT_TOOLS/bin/"
    done
  elif has brew; then
    brew install redis
  elif can_apt; then
    apt_install redis-server openssl
  else
    fail "redis-server or openssl is missing: install both with your package manager"
  fi
}

# For `make dist`, and the tests that open a packed extension.
zip_tools() {
  has zip && has unzip && return
  can_apt || fail "zip or unzip is missing: install both with your package manager"
  installing "zip and unzip"
  apt_install zip unzip
}

# For `make test-model`: Ollama, and a small model for it to import.
model() {
  if ! has ollama; then
    has micromamba || fail "Ollama is missing: see https://ollama.com/download"
    installing Ollama
    [ -x "$SUREFOOT_TOOLS-ollama/bin/ollama" ] ||
      micromamba create --yes --quiet --prefix "$SUREFOOT_TOOLS-ollama" --channel conda-forge 'ollama=*=cpu*'
    mkdir -p "$SUREFOOT_TOOLS/bin"
    ln -sf "$SUREFOOT_TOOLS-ollama/bin/ollama" "$SUREFOOT_TOOLS/bin/"
  fi
  for name in config.json generation_config.json tokenizer.json tokenizer_config.json special_tokens_map.json \
    model.safetensors; do
    file=$SUREFOOT_TOOLS-smollm2/$name
    [ ! -f "$file" ] || continue
    installing "SmolLM2's $name"
    curl --fail --silent --show-error --location --create-dirs --output "$file.part" \
      "${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/$name"
    mv "$file.part" "$file"
  done
}

# For `make bench`. The package holds a program for each system; its own script, which picks one, is slow to start.
peers() {
  has agent-browser && return
  installing agent-browser
  npm install --ignore-scripts --no-audit --no-fund --prefix "$SUREFOOT_TOOLS-peers" agent-browser@$AGENT_BROWSER_VERSION
  program=$SUREFOOT_TOOLS-peers/node_modules/agent-browser/bin/agent-browser-$(node -p 'process.platform + "-" + process.arch')
  chmod +x "$program"
  mkdir -p "$SUREFOOT_TOOLS/bin"
  ln -sf "$program" "$SUREFOOT_TOOLS/bin/agent-browser"
}

# For `make test-traces`.
traces() {
  [ ! -f "$SUREFOOT_TOOLS-traces/installed" ] || return 0
  has python3 || fail "Python 3.10 or later is missing: see https://www.python.org"
  installing "Phoenix and Weave's SDK"
  python3 -m venv "$SUREFOOT_TOOLS-traces"
  # This Phoenix does not start with a later OpenTelemetry SDK.
  "$SUREFOOT_TOOLS-traces/bin/pip" install --quiet arize-phoenix==20.26.1 weave==0.54.1 'opentelemetry-sdk==1.45.*'
  touch "$SUREFOOT_TOOLS-traces/installed"
}

# For the applications of `make test-apps` that come from PyPI.
python() {
  has_python && return
  if can_apt; then
    installing Python
    apt_install python3 python3-venv
  fi
  has_python || fail "Python 3.10 or later, with venv and sqlite3, is missing: see https://www.python.org"
}

has_python() { python3 -c 'import ensurepip, sqlite3, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; }

# For `make test-apps`, which takes Gitea from conda-forge.
require_micromamba() {
  has micromamba || fail "micromamba is missing: see https://mamba.readthedocs.io"
}

# For `make test-apps`.
wordpress() {
  set -- wordpress wordpress-theme-twentytwentythree mariadb-server php-cli php-mysql php-xml php-gd php-mbstring
  [ "$(dpkg -s "$@" 2>/dev/null | grep -c '^Status: .* installed$')" != $# ] || return 0
  can_apt || fail "WordPress is missing. On Debian, run as root: apt-get install $*"
  installing "WordPress, PHP and MariaDB"
  apt_install "$@"
}

for part in "$@"; do
  case $part in
    npm) npm_packages . ;;
    zip) zip_tools ;;
    gym) npm_packages tests/gym ;;
    micromamba) require_micromamba ;;
    wasm | linters | browser | redis | model | peers | traces | python | wordpress) $part ;;
    *) fail "setup.sh: there is no part called $part" ;;
  esac
done
