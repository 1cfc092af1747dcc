//! Surelle, in two halves. A binary that names only [`SurelleMerchant`] holds nothing of the operator's.

mod fields;
mod merchant;
mod operator;
mod table;
#[cfg(test)]
mod tests;
mod wire;

pub use merchant::SurelleMerchant;
pub use operator::SurelleOperator;
