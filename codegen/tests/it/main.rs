//! The generator, through its public functions.

mod guides;
mod overlaps;
