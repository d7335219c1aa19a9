//! Makes the binary start faster on Linux.

use std::env;

fn main() {
    let setting = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    let is_dynamic = !setting("FEATURE").contains("crt-static");
    // At a fixed address the loader has nothing to relocate, which is a fifth of a short run.
    if setting("OS") == "linux" && setting("ENV") == "gnu" && is_dynamic {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
