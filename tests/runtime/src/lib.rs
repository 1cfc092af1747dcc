//! Runs a server as a client does: as a child process, over stdio or HTTP, in either protocol era.

mod client;
#[cfg(unix)]
pub mod cluster;
mod http;
mod launch;
pub mod postgres;
mod served;

pub use client::{Client, Wire, approve, decline};
pub use http::{HttpReply, HttpWire};
pub use launch::{Era, Launch, Ran};
pub use served::Served;
