//! The bundled servers, each through MCP against its stand-in, and the `tillgate` command.

mod drift;
mod import_admin;
mod payment_lab;
