//! Sets `cfg(developed)` where this crate is built for its own sake, and not as a dependency. The
//! library then reads `spec/` when it runs, so that an edit there does not recompile it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(developed)");
    if option_env!("CARGO_PRIMARY_PACKAGE").is_some() {
        println!("cargo::rustc-cfg=developed");
    }
}
