//! Surelle, for the operator of an organization.

/// The typed tool with this name and struct, unless a substituted spec has no place for it.
macro_rules! typed_tool {
    ($name:literal, $arguments:ident) => {{
        #[cfg(tillgate_tool = $name)]
        let tool = Some(<crate::generated::tools::$arguments as tillgate::TypedArguments>::TOOL);
        #[cfg(not(tillgate_tool = $name))]
        let tool = None;
        tool
    }};
}

mod access;
mod ai;
mod calls;
mod demo;
mod elevation;
mod explained;
mod platform;
mod probe;
mod session;
mod settings;
mod tenancy;

use tillgate::Demo;

tillgate::include_server!("surelle");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION)
        .stand_in(tillgate_sandbox::SurelleOperator::default)
        .platform(platform::Surelle::read)
        .extension(explained::ExplainedTools)
        .extension(tenancy::MyOrganizations)
        .extension(ai::AiTools)
        .extension(probe::Probe)
        .demo(demo)
        .run()
}

fn demo() -> Demo {
    demo::writes()
        .with("ELEVATION_MINUTES", "1440")
        .reading_codes(|prompt| Some(prompt.rsplit_once("the code is ")?.1.trim_end_matches('.')))
}
