use include_dir::{Dir, include_dir};

// Checking an outside engine builds and drops millions of small JSON values. With the system's
// allocator, that was over a third of our time, and the engine had to wait for us.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// Cargo notices an edit of these files, but not a new one: touch this file after adding one.
static SPEC: Dir = include_dir!("$CARGO_MANIFEST_DIR/spec");
static PINNED: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/pinned");

fn main() -> std::process::ExitCode {
    renuncio::run_command_line(&SPEC, &PINNED)
}
