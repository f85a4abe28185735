//! One binary: the page when built for WebAssembly, the command line otherwise.

#[cfg(target_arch = "wasm32")]
fn main() {
    argvlens::web::start();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    argvlens::cli::main()
}
