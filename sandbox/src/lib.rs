//! Stateful stand-ins for payment platforms, reached over real HTTP on loopback.
//!
//! A [`StandIn`] is a plain function from a request to a response. [`Sandbox`] serves one, records
//! what arrives, and can fail a write in each of the ways that a network does.

mod exchange;
mod fault;
mod form;
mod mexar;
mod payment_lab;
mod server;
mod spreedly;
mod surelle;

pub use exchange::{Request, Response};
pub use fault::Fault;
pub use mexar::Mexar;
pub use payment_lab::PaymentLab;
pub use server::Sandbox;
pub use spreedly::Spreedly;
pub use surelle::{SurelleMerchant, SurelleOperator};

/// A platform's behaviour. It sees one request at a time.
pub trait StandIn: Send + 'static {
    fn handle(&mut self, request: &Request) -> Response;

    /// What follows the origin in the platform's base URL, such as `/v1`.
    fn base_path(&self) -> &'static str {
        ""
    }

    /// The credentials that it accepts, by the key of their variable: `API_KEY`, `USERNAME`.
    fn credentials(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Whether a queued [`Fault`] may strike this request.
    fn is_write(&self, request: &Request) -> bool {
        request.method != "GET"
    }
}

impl<F: FnMut(&Request) -> Response + Send + 'static> StandIn for F {
    fn handle(&mut self, request: &Request) -> Response {
        self(request)
    }
}
