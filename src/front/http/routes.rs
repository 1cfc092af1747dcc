//! What answers each request.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode};
use axum::middleware::map_request_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use http_body_util::Full;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::access::Access;
use super::body::{Bodies, MAX_BODY_BYTES, holding};
use super::hosts::Hosts;
use super::sessions::{Sessions, confirm_end};
use super::settings::Credential;
use super::{MCP_PATH, Rejection};
use crate::front::Service;
use crate::front::connection::Identified;
use crate::front::mcp::Handler;
use crate::front::mcp::masked::masked_response;
use crate::guard::Masker;
use crate::model::{Caller, ConfigError};

pub const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

type Protocol = StreamableHttpService<Handler, LocalSessionManager>;

struct Site {
    #[cfg(feature = "team")]
    service: Arc<Service>,
    hosts: Hosts,
    access: Access,
    sessions: Sessions,
    bodies: Bodies,
    masker: Arc<Masker>,
    requests: Protocol,
    /// The same, for streams that have no end of their own: a shutdown cuts these, and no reply.
    streams: Protocol,
}

pub fn router(
    service: &Arc<Service>,
    credential: &Credential,
    address: SocketAddr,
) -> Result<Router, ConfigError> {
    let (server, settings) = (&service.server, &service.http);
    let base_url = match settings.public_url() {
        Some(url) => url.to_owned(),
        None if address.ip().is_loopback() || matches!(credential, Credential::Token(_)) => {
            format!("http://{}", reachable(address))
        }
        None => {
            let problem =
                "must say where clients reach this server, since their tokens are issued for that URL.";
            return Err(server.variables.error("PUBLIC_URL", problem));
        }
    };
    service.notifier.link_to(&base_url);
    let (sessions, shared) = (Sessions::new(settings.max_sessions), service.clone());
    let config = StreamableHttpServerConfig::default()
        // `Hosts` has checked these already, and for every path.
        .disable_allowed_hosts()
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        .with_json_response(true)
        .with_sse_retry(None);
    let requests = Protocol::new(move || Ok(Handler::remote(shared.clone())), sessions.manager(), config);
    let mut streams = requests.clone();
    streams.config.cancellation_token = server.lifecycle.closing.clone();
    let site = Arc::new(Site {
        #[cfg(feature = "team")]
        service: service.clone(),
        hosts: Hosts::new(settings, &server.variables, address),
        access: Access::new(credential, server, &base_url),
        bodies: Bodies::new(server.clone(), settings.client_timeout),
        masker: server.guards.masker.clone(),
        sessions,
        requests,
        streams,
    });
    let router = Router::new()
        .route(MCP_PATH, any(mcp))
        .route(&format!("{MCP_PATH}/"), any(mcp))
        .route(METADATA_PATH, any(metadata))
        .route(&format!("{METADATA_PATH}/{{*resource}}"), any(metadata))
        .with_state(site.clone())
        .merge(service.console.routes_under(
            &base_url,
            settings.identity_provider(server),
            settings.client_timeout,
        ))
        .fallback(async || not_found())
        .layer(map_request_with_state(site, check_host));
    // A load balancer probes by address, so any host will do for this, which tells nothing.
    Ok(router.route("/healthz", any(async || "ok\n")))
}

fn not_found() -> Rejection {
    Rejection::new(StatusCode::NOT_FOUND, format!("MCP is served at {MCP_PATH}."))
}

async fn check_host(State(site): State<Arc<Site>>, request: Request) -> Result<Request, Rejection> {
    site.hosts.check(request.headers()).map(|()| request)
}

async fn metadata(State(site): State<Arc<Site>>) -> Result<impl IntoResponse, Rejection> {
    Ok(([(CONTENT_TYPE, "application/json")], site.access.metadata().ok_or_else(not_found)?))
}

async fn mcp(State(site): State<Arc<Site>>, mut request: Request) -> Response {
    match site.access.identify(request.headers_mut()).await {
        Ok(caller) => (axum::Extension(Identified), site.speak_mcp(request, caller).await).into_response(),
        Err(denial) => site.access.refuse(denial),
    }
}

impl Site {
    async fn speak_mcp(&self, request: Request, caller: Caller) -> Result<Response, Rejection> {
        let (mut head, body) = request.into_parts();
        self.sessions.check_owner(&head.headers, &caller)?;
        let (body, admission) = match self.bodies.read(body, &caller).await {
            Ok(admitted) => admitted,
            Err(refusal) => return Ok(*refusal),
        };
        #[cfg(feature = "team")]
        if let Err(denial) = super::oauth::check_scope(&self.service, &caller, &body) {
            return Ok(self.access.refuse(denial));
        }
        let protocol = if head.method == Method::GET { &self.streams } else { &self.requests };
        head.extensions.insert(caller.clone());
        head.extensions.insert(admission.clone());
        let method = head.method.clone();
        let mut response = protocol.handle(Request::from_parts(head, Full::new(body))).await;
        confirm_end(&method, response.status_mut());
        self.sessions.note_opened(response.headers(), caller).await;
        Ok(holding(masked_response(response.into_response(), self.masker.clone()).await, admission))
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
