# `make demo` and `make test` set up whatever is missing. QUICK=1 builds faster and larger, for development.

export SUREFOOT_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/surefoot/toolchain
export PATH := $(SUREFOOT_TOOLS)/bin:$(PATH)
# Through `env`, even make 3.81 and 4.3 look programs up on that PATH.
SHELL := /usr/bin/env sh

EXTENSION ?= target/extension
# Tests drive the debug program, which `cargo test` has built anyway. It loads target/extension.
SUREFOOT ?= $(CURDIR)/target/debug/surefoot
TYPES := extension/generated/protocol.ts
CLIPPY_WASM := cargo clippy --lib --target wasm32-unknown-unknown --no-default-features --features

.PHONY: bench bench-apps build debug-build dist test-install demo test lint format setup extension bundle types services-wasm test-runner test-core test-browser test-gym test-apps test-apps-popup test-wasm2js test-names test-bench test-model bench-model test-traces test-faults test-soak
.DELETE_ON_ERROR:
.NOTPARALLEL:

build: extension
	cargo build $(if $(QUICK),,--release)

debug-build: extension
	cargo build

# Leaves the extension's zip and the program's archive in target/dist.
dist: setup-zip bundle
	$(if $(QUICK),$(error A package is never built with QUICK))
	cargo build --release --locked
	node scripts/dist.mjs "$(EXTENSION)" target/release/surefoot target/dist

demo: setup-browser build
	node samples/serve.mjs target/$(if $(QUICK),debug,release)/surefoot run --task samples/contact.json --memory target/demo

test: setup lint test-runner test-core test-browser test-wasm2js test-gym test-apps
# The other applications take minutes to install. `make test-apps` has them.
test: APPS = --only '^django/' --skip chore-batch

test-runner:
	node --test tests/gym/runner/*.test.mjs

test-core: setup-redis
	cargo test

test-browser test-gym test-apps test-wasm2js test-bench test-model bench-model test-traces test-faults test-soak: export SUREFOOT := $(SUREFOOT)
test-browser: export SUREFOOT_EXTENSION := $(abspath $(EXTENSION))
test-browser: setup-browser setup-redis setup-zip debug-build services-wasm
	node --test --test-concurrency=2 tests/browser/*.test.mjs

test-gym: setup-browser setup-gym debug-build
	node tests/gym/gym.mjs --jobs 3 $(GYM)

# Each application is installed on first use. APPS='--only ^django/' chooses.
test-apps: setup-browser setup-gym debug-build
	node tests/apps/apps.mjs $(APPS)

# Records a job in the popup on each of four applications, and replays it.
test-apps-popup: export SUREFOOT_EXTENSION := $(abspath $(EXTENSION))
test-apps-popup: setup-browser setup-gym extension
	node --test --test-reporter=spec tests/apps/popup.test.mjs

# A sample. For the whole gym: SUREFOOT_FORCE_WASM2JS=1 make test-gym
test-wasm2js: setup-browser setup-gym debug-build
	SUREFOOT_FORCE_WASM2JS=1 node tests/gym/gym.mjs --jobs 2 --only '^basics/|cross-site|closed-shadow|huge-table|mui-select'

# Surefoot's speed beside agent-browser's and Playwright's. BENCH='--pages 2k,20k --rounds 9' chooses.
bench: setup-browser setup-gym setup-peers build
	SUREFOOT="$(CURDIR)/target/release/surefoot" node tests/speed/compare.mjs $(BENCH)

# Each job on the real applications beside its Playwright script. APPS='--only ^django/' chooses.
bench-apps: setup-browser setup-gym build
	SUREFOOT="$(CURDIR)/target/release/surefoot" node tests/speed/jobs.mjs $(APPS)

test-names: setup-browser setup-gym extension
	cargo build --example names --no-default-features
	node tests/gym/names.mjs "$(EXTENSION)" target/debug/examples/names

# `make test` runs one task of each app.
test-bench: setup-browser debug-build
	SUREFOOT_MODEL= "$(SUREFOOT)" bench --memory target/bench $(BENCH)
	node tests/model/bench-scripted.test.mjs $(BENCH)

# Not part of `make test`: it downloads a model, and takes minutes of CPU.
test-model: setup-browser setup-model debug-build
	node tests/model/ollama.test.mjs

bench-model: setup-browser setup-model debug-build
	node tests/model/bench.mjs --memory target/bench $(BENCH)

# Not part of `make test`, which has a sample: RUNS (300) checkouts with a fault each, JOBS (3) at a time.
test-faults: setup-browser setup-redis debug-build
	SUREFOOT_SEEDS=0..10000 cargo test --test core no_schedule_of_faults
	node tests/faults/faults.test.mjs

# Not part of `make test`: it takes minutes.
test-soak: setup-browser setup-redis debug-build
	node tests/faults/soak.test.mjs

# Not part of `make test`: it makes two release builds. `cargo install` takes the last commit.
test-install: setup-browser dist
	node tests/install/install.test.mjs

# Not part of `make test`: it installs Phoenix and Weave's SDK from PyPI.
test-traces: setup-browser setup-traces debug-build
	node tests/traces/receivers.test.mjs

# tsc reads the declarations that the extension's build makes.
lint: extension setup-linters
	cargo fmt --check
	npx biome ci --error-on-warnings
	npx tsc
	cargo clippy --all-targets --features typescript -- -D warnings
	$(CLIPPY_WASM) worker --example services_test -- -D warnings
	$(CLIPPY_WASM) content-script -- -D warnings
	$(CLIPPY_WASM) frame-script -- -D warnings

format: setup-npm setup-linters
	cargo fmt
	npx biome check --write

extension: bundle types

bundle: setup-npm setup-wasm
	node scripts/extension.mjs --mode $(if $(QUICK),quick,release) --out "$(EXTENSION)"

services-wasm: setup-npm setup-wasm
	node scripts/services-test.mjs

types: $(TYPES)

$(TYPES): scripts/typescript.rs $(shell grep -rl ts_rs src)
	@mkdir -p $(@D)
	cargo run --quiet --example typescript --no-default-features --features typescript > $@

setup: setup-npm setup-gym setup-wasm setup-linters setup-browser setup-redis setup-zip

setup-%:
	@sh scripts/setup.sh $*
