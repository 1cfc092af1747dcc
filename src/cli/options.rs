//! A server's command line.

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::journal::JournalArguments;
use crate::{Definition, Extension};

/// With no subcommand, serves MCP on standard input and output.
#[derive(Parser)]
pub struct Options {
    /// Run against a stand-in for the platform, with no credentials and throwaway state
    #[arg(long, global = true)]
    pub sandbox: bool,
    /// Make the sandbox fail its next write: drop-reply, error-before, error-after, rate-limit or hang
    #[arg(long = "fault", value_name = "FAULT", global = true, value_delimiter = ',', requires = "sandbox")]
    pub faults: Vec<String>,
    #[command(subcommand)]
    pub command: Option<Command>,
    /// An extension's subcommand.
    #[arg(skip)]
    pub hand_written: Option<(String, ArgMatches)>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the tools that an agent sees
    Tools,
    /// Call a tool
    Call {
        tool: String,
        /// Its arguments, as a JSON object
        #[arg(value_name = "JSON", default_value = "{}")]
        arguments: String,
    },
    /// List the recorded writes, or settle an unknown one
    Journal(JournalArguments),
}

impl Options {
    /// Exits on a mistake, and after `--help` or `--version`.
    pub fn parse(definition: &Definition, has_sandbox: bool, extensions: &[Box<dyn Extension>]) -> Self {
        let about = format!(
            "An MCP server for {}. With no subcommand, it serves on standard input and output.",
            definition.title
        );
        let own: Vec<clap::Command> = extensions.iter().flat_map(|extension| extension.commands()).collect();
        let mut command = Self::command()
            .name(definition.binary)
            .version(definition.version)
            .about(about)
            .subcommands(&own);
        if !has_sandbox {
            command =
                command.mut_arg("sandbox", |flag| flag.hide(true)).mut_arg("faults", |flag| flag.hide(true));
        }
        let mut matches = command.get_matches_mut();
        let is_own = matches
            .subcommand_name()
            .is_some_and(|name| own.iter().any(|command| command.get_name() == name));
        let hand_written = is_own.then(|| matches.remove_subcommand()).flatten();
        let options = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        // To go on against the real platform would be the opposite of what was asked.
        if options.sandbox && !has_sandbox {
            command.error(clap::error::ErrorKind::UnknownArgument, "this server has no sandbox").exit();
        }
        Self { hand_written, ..options }
    }
}
