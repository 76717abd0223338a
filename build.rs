//! Builds the extension that a release binary carries. A debug binary carries none and loads `target/extension`, so
//! that `cargo test` and clippy need no wasm.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const INPUTS: [&str; 7] =
    ["src", "extension", "scripts", "wasm-pack.toml", "Cargo.lock", "package-lock.json", "Makefile"];
/// These describe the build that runs this script, and would mislead the one that it starts.
const OUTER_BUILD: [&str; 6] = ["CARGO", "RUSTC", "RUSTC_WORKSPACE_WRAPPER", "MAKEFLAGS", "MFLAGS", "QUICK"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if !cfg!(feature = "cli") {
        return;
    }
    // The program carries these, and cargo would not notice a new file among them.
    println!("cargo::rerun-if-changed=samples");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("extension");
    fs::create_dir_all(&folder).expect("OUT_DIR is writable");
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        INPUTS.iter().for_each(|input| println!("cargo::rerun-if-changed={input}"));
        if let Err(cause) = build_extension(&folder) {
            println!("cargo::error={cause}");
        }
    }
}

fn build_extension(folder: &Path) -> Result<(), String> {
    let mut make = Command::new("make");
    make.args(["--silent", "bundle", "INSTALL=no"]).env("EXTENSION", folder);
    for name in OUTER_BUILD {
        make.env_remove(name);
    }
    let output = make.output().map_err(|error| format!("make is missing: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&output.stderr);
    eprint!("{log}");
    Err(log.lines().rfind(|line| !line.starts_with("make")).unwrap_or("the extension did not build").into())
}
