//! What answers each request.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::{Method, Request, StatusCode};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::access::Access;
use super::hosts::Hosts;
use super::sessions::Sessions;
use super::settings::Credential;
use super::{MCP_PATH, Refusal, Response, whole};
use crate::mcp::Handler;
use crate::person::{PAGE_PATH, serve_page};
use crate::{Caller, ConfigError, Server};

const MAX_BODY_BYTES: usize = 4 << 20;
pub const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

type Protocol = StreamableHttpService<Handler, LocalSessionManager>;

pub struct Site {
    pub server: Arc<Server>,
    pub address: SocketAddr,
    /// From then on, no connection takes another request.
    pub stopping: CancellationToken,
    hosts: Hosts,
    access: Access,
    sessions: Sessions,
    requests: Protocol,
    /// The same, for streams that have no end of their own: a shutdown cuts these, and no reply.
    streams: Protocol,
}

impl Site {
    pub fn new(
        server: &Arc<Server>,
        credential: &Credential,
        address: SocketAddr,
    ) -> Result<Self, ConfigError> {
        let base_url = match &server.http.public_url {
            Some(url) => url.as_str().trim_end_matches('/').to_owned(),
            None if address.ip().is_loopback() || matches!(credential, Credential::Token(_)) => {
                format!("http://{}", reachable(address))
            }
            None => {
                let problem =
                    "must say where clients reach this server, since their tokens are issued for that URL.";
                return Err(server.variables.error("PUBLIC_URL", problem));
            }
        };
        server.desk.serve_under(&base_url);
        let (sessions, shared) = (Sessions::new(server.http.max_sessions), server.clone());
        let config = StreamableHttpServerConfig::default()
            // `Hosts` has checked these already, and for every path.
            .disable_allowed_hosts()
            .with_max_request_body_bytes(MAX_BODY_BYTES)
            .with_json_response(true)
            .with_sse_retry(None);
        let requests = Protocol::new(move || Ok(Handler::remote(shared.clone())), sessions.manager(), config);
        let mut streams = requests.clone();
        streams.config.cancellation_token = server.closing.clone();
        Ok(Self {
            hosts: Hosts::new(server, address),
            access: Access::new(credential, server, &base_url),
            server: server.clone(),
            stopping: CancellationToken::new(),
            address,
            sessions,
            requests,
            streams,
        })
    }

    /// `on_identified` is told when the request has shown a good token.
    pub async fn answer(
        &self,
        mut request: Request<Incoming>,
        on_identified: impl FnOnce(),
    ) -> Result<Response, Refusal> {
        // A load balancer probes by address, so any host will do for this, which tells nothing.
        if request.uri().path() == "/healthz" {
            return Ok(whole("text/plain", "ok\n".to_owned()));
        }
        self.hosts.check(request.headers())?;
        let not_found = || Refusal::new(StatusCode::NOT_FOUND, format!("MCP is served at {MCP_PATH}."));
        match request.uri().path() {
            path if path.trim_end_matches('/') == MCP_PATH => {
                let caller = self.access.identify(request.headers_mut()).await?;
                on_identified();
                self.speak_mcp(request, caller).await
            }
            path if path.starts_with(METADATA_PATH) => {
                Ok(whole("application/json", self.access.metadata().ok_or_else(not_found)?))
            }
            path if path.starts_with(PAGE_PATH) => {
                let Ok(page) = self.in_time(serve_page(self.server.desk.clone(), request)).await?;
                Ok(page.map(BodyExt::boxed))
            }
            _ => Err(not_found()),
        }
    }

    async fn speak_mcp(&self, request: Request<Incoming>, caller: Caller) -> Result<Response, Refusal> {
        let (mut head, body) = request.into_parts();
        self.sessions.check_owner(&head.headers, &caller)?;
        let body = self.in_time(read_body(body)).await??;
        let protocol = if head.method == Method::GET { &self.streams } else { &self.requests };
        head.extensions.insert(caller.clone());
        let response = protocol.handle(Request::from_parts(head, Full::new(body))).await;
        self.sessions.note_opened(response.headers(), caller).await;
        Ok(response)
    }

    async fn in_time<T>(&self, reading: impl Future<Output = T>) -> Result<T, Refusal> {
        let late =
            |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request's body did not arrive in time.");
        timeout(self.server.http.client_timeout, reading).await.map_err(late)
    }
}

async fn read_body(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("A request may be {} MiB at most.", MAX_BODY_BYTES >> 20),
        )
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(collected) => Ok(collected.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(_) => Err(Refusal::new(StatusCode::BAD_REQUEST, "The request's body broke off.")),
    }
}

/// No browser can open a link to "every address".
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    address
}
