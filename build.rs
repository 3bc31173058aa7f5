//! Sets `cfg(developed)` where this crate is built for its own sake, and not as a dependency. The
//! library then reads `spec/` when it runs, so that an edit there does not recompile it.

use std::{env, fs, io, path::Path};

/// glibc 2.35 has a new version of `hypot`, which alone would keep the binary off RHEL 9. `cabs` is
/// the same function, at a version that every glibc has.
const HYPOT: &str = "
double modulus(double _Complex) __asm__(\"cabs\");
double hypot(double x, double y) { return modulus(__builtin_complex(x, y)); }
";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(developed)");
    if option_env!("CARGO_PRIMARY_PACKAGE").is_some() {
        println!("cargo::rustc-cfg=developed");
    }
    let is_set = |name, value| env::var(name).is_ok_and(|it| it == value);
    if is_set("CARGO_CFG_TARGET_OS", "linux") && is_set("CARGO_CFG_TARGET_ENV", "gnu") {
        let file = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("hypot.c");
        fs::write(&file, HYPOT)?;
        // The linker is run through the C compiler, which takes sources too.
        println!("cargo::rustc-link-arg-bins={}", file.display());
    }
    Ok(())
}
