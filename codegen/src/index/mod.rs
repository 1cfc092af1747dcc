//! The search index over a server's operations.

use tillgate_core::search::{BuiltIndex, IndexBuilder};

use crate::curate::Server;

pub fn index(server: &Server) -> BuiltIndex {
    let mut builder = IndexBuilder::new([3.0, 2.5, 1.5, 0.5]);
    for entry in &server.operations {
        let operation = &entry.operation;
        let names = format!("{} {}", operation.id, operation.domain);
        builder.add([&operation.summary, &operation.path, &names, &operation.details.description]);
    }
    builder.build()
}
