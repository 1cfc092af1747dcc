//! MCP over Streamable HTTP, for a team: every request proves who is calling.

mod access;
mod connection;
mod hosts;
#[cfg(feature = "team")]
mod oauth;
mod routes;
mod sessions;
mod settings;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue, RETRY_AFTER};
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

pub use settings::{Settings, listen_address};

use self::routes::Site;
use crate::{ConfigError, Server};

const MCP_PATH: &str = "/mcp";
/// Connections past the limit are told so, but only this many at once.
const MAX_TURNED_AWAY: usize = 64;
/// For calls in progress at a shutdown. A write that has left is waited for however long it takes.
const GRACE: Duration = Duration::from_secs(5);
const LAST_REPLIES: Duration = Duration::from_secs(3);

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

/// A bound socket, and all that answers on it.
pub struct Listener {
    socket: TcpListener,
    site: Arc<Site>,
}

impl Listener {
    pub async fn bind(server: &Arc<Server>, address: std::net::SocketAddr) -> Result<Self, ConfigError> {
        let credential = server.http.credential(&server.variables)?;
        let unusable = |error| ConfigError(format!("--http can't listen on {address}: {error}."));
        let socket = TcpListener::bind(address).await.map_err(unusable)?;
        let site = Site::new(server, credential, socket.local_addr().map_err(unusable)?)?;
        Ok(Self { socket, site: Arc::new(site) })
    }

    pub async fn serve_until(self, stop: impl Future<Output = ()>) {
        let (site, connections) = (self.site.clone(), TaskTracker::new());
        // In this order, so that a signal is being listened for by the time the address is announced.
        tokio::select! {
            biased;
            () = stop => {}
            () = self.accept(&connections) => {}
        }
        site.stopping.cancel();
        site.server.calls.close();
        let _ = timeout(GRACE, site.server.calls.wait()).await;
        site.server.shut_down().await;
        connections.close();
        let _ = timeout(LAST_REPLIES, connections.wait()).await;
    }

    async fn accept(self, connections: &TaskTracker) {
        let Self { socket, site } = self;
        site.server.log(&format!("serving MCP at http://{}{MCP_PATH}", site.address));
        let limit = site.server.http.max_connections;
        loop {
            match socket.accept().await {
                Ok(_) if connections.len() >= limit + MAX_TURNED_AWAY => {}
                Ok((stream, _)) => {
                    connections.spawn(connection::serve(stream, site.clone(), connections.len() < limit));
                }
                // Most likely the process is out of file descriptors, which passes.
                Err(error) => {
                    site.server.log(&format!("a connection could not be accepted: {error}"));
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }
    }
}

/// An answer that comes before MCP is spoken.
struct Refusal {
    status: StatusCode,
    reason: String,
    header: Option<(HeaderName, String)>,
}

impl Refusal {
    fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), header: None }
    }

    fn for_now(reason: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, reason).with(RETRY_AFTER, "1".to_owned())
    }

    fn with(self, name: HeaderName, value: String) -> Self {
        Self { header: Some((name, value)), ..self }
    }

    fn into_response(self) -> Response {
        let mut response = whole("text/plain; charset=utf-8", self.reason + "\n");
        *response.status_mut() = self.status;
        let header = self.header.and_then(|(name, value)| Some((name, value.parse().ok()?)));
        response.headers_mut().extend(header);
        response
    }
}

fn whole(media_type: &'static str, body: String) -> Response {
    let mut response = Response::new(Full::from(body).boxed());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}
