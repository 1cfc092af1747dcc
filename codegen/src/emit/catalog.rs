//! The catalog's static tables.

use heck::ToUpperCamelCase;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::{json_literal, optional};
use crate::curate::{Entry, Server};

pub fn operations(server: &Server) -> TokenStream {
    let count = Literal::usize_unsuffixed(server.operations.len());
    let rows = server.operations.iter().map(|Entry { operation, effect, category, .. }| {
        let (id, path, domain, summary) =
            (&operation.id, &operation.path, &operation.domain, &operation.summary);
        let method = format_ident!("{}", operation.method.name().to_upper_camel_case());
        let effect = format_ident!("{}", effect.name().to_upper_camel_case());
        let category = optional(category);
        let (deprecated, details) = (operation.deprecated, json_literal(&operation.details));
        quote! {
            Operation {
                id: #id,
                method: Method::#method,
                path: #path,
                domain: #domain,
                summary: #summary,
                effect: Effect::#effect,
                category: #category,
                deprecated: #deprecated,
                details: #details,
            }
        }
    });
    quote! {
        use ::tillgate::{Effect, Method, Operation};
        pub static OPERATIONS: [Operation; #count] = [#(#rows),*];
    }
}

pub fn schemas(server: &Server) -> TokenStream {
    let count = Literal::usize_unsuffixed(server.schemas.len());
    let rows = server.schemas.iter().map(|(name, schema)| {
        let json = json_literal(schema);
        quote!((#name, #json))
    });
    quote!(pub static SCHEMAS: [(&str, &str); #count] = [#(#rows),*];)
}
