//! Compiles the bundled servers whose features are on.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "bundled")]
    tillgate_codegen::build(|binary| {
        let feature = binary.trim_end_matches("-mcp").replace('-', "_").to_uppercase();
        std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some()
    });
}
