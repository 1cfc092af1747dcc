//! One module a domain, with a struct and a descriptor for each typed tool.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use super::names::{Case, Namespace};
use super::{Files, json_literal, rust};
use crate::curate::{Server, Tool};

pub struct Emitted {
    pub files: Files,
    /// The `mod` items that bring the files in. Each is re-exported, since another spec may name its domain otherwise.
    pub modules: Vec<TokenStream>,
    /// A reference to each listed tool's descriptor, in the manifest's order.
    pub descriptors: Vec<TokenStream>,
}

pub fn emit(server: &Server) -> Emitted {
    let mut by_domain: BTreeMap<&str, Vec<(usize, &Tool)>> = BTreeMap::new();
    server
        .tools
        .iter()
        .enumerate()
        .for_each(|(at, tool)| by_domain.entry(&tool.domain).or_default().push((at, tool)));
    let (mut files, mut modules, mut descriptors) = (Files::new(), Vec::new(), BTreeMap::new());
    let mut module_names = Namespace::default();
    for (domain, tools) in by_domain {
        let module = module_names.claim(domain, Case::Snake);
        let mut item_names = Namespace::default();
        let items = tools.into_iter().map(|(position, tool)| {
            let own_name = tool.name.strip_prefix(&format!("{}_", server.prefix)).unwrap_or(&tool.name);
            let (structure, descriptor) =
                (item_names.claim(own_name, Case::Camel), item_names.claim(own_name, Case::Shouty));
            descriptors.extend((!tool.internal).then(|| (position, quote!(&tools::#module::#descriptor))));
            tool_items(tool, &structure, &descriptor)
        });
        let path = format!("tools/{module}.rs");
        files.insert(path.clone(), rust(items.collect()));
        modules.push(quote!(pub mod #module { include!(#path); } pub use self::#module::*;));
    }
    Emitted { files, modules, descriptors: descriptors.into_values().collect() }
}

fn tool_items(tool: &Tool, structure: &syn::Ident, descriptor: &syn::Ident) -> TokenStream {
    let mut field_names = Namespace::default();
    let fields = tool.arguments.iter().map(|argument| {
        let (name, field) = (&argument.name, field_names.claim(&argument.name, Case::Snake));
        let kind = rust_type(&tool.input_schema["properties"][name]);
        if argument.is_required {
            quote!(#[serde(rename = #name)] pub #field: #kind)
        } else {
            quote!(#[serde(rename = #name, skip_serializing_if = "Option::is_none")] pub #field: Option<#kind>)
        }
    });
    let Tool { name, description, toolset, operation, is_additive, .. } = tool;
    let (input_schema, binding) = (json_literal(&tool.input_schema), json_literal(&tool.binding));
    let doc = format!(" The arguments of `{name}`.");
    quote! {
        #[doc = #doc]
        #[derive(Clone, Debug, Default, ::tillgate::serde::Serialize)]
        #[serde(crate = "::tillgate::serde")]
        pub struct #structure { #(#fields),* }

        impl ::tillgate::TypedArguments for #structure {
            const TOOL: &'static ::tillgate::TypedTool = &#descriptor;
        }

        pub static #descriptor: ::tillgate::TypedTool = ::tillgate::TypedTool {
            name: #name,
            description: #description,
            toolset: #toolset,
            operation: #operation,
            is_additive: #is_additive,
            input_schema: #input_schema,
            binding: #binding,
        };
    }
}

fn rust_type(schema: &Value) -> TokenStream {
    match schema["type"].as_str() {
        Some("string") => quote!(String),
        Some("integer" | "number") => quote!(::tillgate::Decimal),
        Some("boolean") => quote!(bool),
        Some("array") => {
            let item = rust_type(&schema["items"]);
            quote!(Vec<#item>)
        }
        _ => quote!(::tillgate::serde_json::Value),
    }
}
