//! Tillgate's runtime: serves what the generator compiled from a payment API's OpenAPI spec.
//!
//! A server's `main` is [`include_server!`] and an [`App`]. Hand-written tools, resources and
//! prompts are an [`Extension`]; what a platform does differently from others is a [`Platform`].
//! Both reach the API through a [`Context`], and so through the same checks as any other call.

mod app;
mod auth;
mod catalog;
mod cli;
mod config;
mod context;
mod definition;
mod extension;
pub mod guides;
mod http;
mod journal;
mod mask;
mod mcp;
mod money;
mod outcome;
mod person;
mod pipeline;
mod platform;
mod server;
mod task;
mod tools;

pub use app::App;
pub use async_trait::async_trait;
pub use auth::TokenSource;
pub use config::{ConfigError, Variables};
pub use context::{Caller, Context, Flow, Halt};
pub use definition::{Definition, Operation, TypedArguments, TypedTool};
pub use extension::{Arguments, Extension, PromptSpec, ResourceSpec};
pub use outcome::{Outcome, OutcomeKind, ToolResult};
pub use person::CodeEntry;
pub use pipeline::{Call, Controls, Reply};
pub use platform::{Access, Advice, Platform};
pub use server::Server;
pub use tillgate_core::catalog::{Effect, ErrorPlaces, Method};
pub use tillgate_core::{Decimal, FieldPath};
pub use tools::ToolSpec;
pub use {clap, secrecy, serde, serde_json};

/// Defines `mod generated`, from what `build.rs` made of the server with this folder in `generated/`.
#[macro_export]
macro_rules! include_server {
    ($folder:literal) => {
        #[allow(dead_code, unused_imports, clippy::all, clippy::pedantic)]
        mod generated {
            include!(concat!(env!("OUT_DIR"), "/", $folder, "/mod.rs"));
        }
    };
}

/// What is behind these locks is whole between any two statements, so a panic elsewhere spoils nothing.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn hex(bytes: impl AsRef<[u8]>) -> String {
    let digits = bytes.as_ref().iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// A SHA-256 of the parts, which no other split of the same text shares.
fn digest(parts: &[&str]) -> String {
    let mut hash = ring::digest::Context::new(&ring::digest::SHA256);
    for part in parts {
        hash.update(&(part.len() as u64).to_be_bytes());
        hash.update(part.as_bytes());
    }
    hex(hash.finish())
}

/// 122 random bits, as text that fits in a URL or a file name.
fn random_token() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
