//! Runs a server as a client does: as a child process, over stdio, in either protocol era.

mod client;
mod launch;

pub use client::{Client, approve, decline};
pub use launch::{Era, Launch, Ran};
