//! Serves a stand-in on a free loopback port, from a thread of its own.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper_util::rt::TokioIo;
use tokio::sync::oneshot;

use crate::exchange::Delivery;
use crate::{Fault, Request, Response, StandIn};

/// Enough for any test, and bounded for a server that runs for days.
const MAX_RECORDED: usize = 1_000;

/// A running stand-in. It stops when this is dropped.
pub struct Sandbox {
    url: String,
    platform: Arc<Mutex<Platform>>,
    _stop: oneshot::Sender<()>,
}

struct Platform {
    stand_in: Box<dyn StandIn>,
    faults: VecDeque<Fault>,
    received: VecDeque<Request>,
}

impl Sandbox {
    pub fn start(stand_in: impl StandIn) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let url = format!("http://{}{}", listener.local_addr()?, stand_in.base_path());
        let platform =
            Platform { stand_in: Box::new(stand_in), faults: VecDeque::new(), received: VecDeque::new() };
        let platform = Arc::new(Mutex::new(platform));
        let (stop, stopped) = oneshot::channel();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.spawn(accept(listener, platform.clone()));
        std::thread::spawn(move || runtime.block_on(stopped));
        Ok(Self { url, platform, _stop: stop })
    }

    /// The platform's base URL.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// See [`StandIn::credentials`].
    pub fn credentials(&self) -> Vec<(&'static str, String)> {
        lock(&self.platform).stand_in.credentials()
    }

    /// Queues a fault. Each strikes one write, in order.
    pub fn inject(&self, fault: Fault) {
        lock(&self.platform).faults.push_back(fault);
    }

    /// The requests that have arrived since this was last called.
    pub fn take_received(&self) -> Vec<Request> {
        lock(&self.platform).received.drain(..).collect()
    }

    /// Asks the stand-in directly: unrecorded, and safe from faults.
    pub fn ask(&self, request: &Request) -> Response {
        lock(&self.platform).stand_in.handle(request)
    }
}

impl Platform {
    fn answer(&mut self, request: Request) -> Response {
        let fault = self.stand_in.is_write(&request).then(|| self.faults.pop_front()).flatten();
        let mut commit = || self.stand_in.handle(&request);
        let response = match fault {
            Some(fault) => fault.strike(commit),
            None => commit(),
        };
        if self.received.len() == MAX_RECORDED {
            self.received.pop_front();
        }
        self.received.push_back(request);
        response
    }
}

fn lock(platform: &Mutex<Platform>) -> MutexGuard<'_, Platform> {
    platform.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn accept(listener: TcpListener, platform: Arc<Mutex<Platform>>) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    loop {
        let (stream, _) = listener.accept().await?;
        let _ = stream.set_nodelay(true);
        let platform = platform.clone();
        let service = hyper::service::service_fn(move |request| exchange(request, platform.clone()));
        tokio::spawn(
            hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service),
        );
    }
}

/// An error closes the connection with nothing written.
async fn exchange(
    request: hyper::Request<Incoming>,
    platform: Arc<Mutex<Platform>>,
) -> io::Result<hyper::Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let headers = head
        .headers
        .iter()
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
    let request = Request {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        headers: headers.collect(),
        body: body.collect().await.map_err(io::Error::other)?.to_bytes().into(),
    };
    let response = lock(&platform).answer(request);
    match response.delivery {
        Delivery::Sent => {}
        Delivery::Dropped => return Err(io::ErrorKind::ConnectionAborted.into()),
        Delivery::Withheld => std::future::pending().await,
    }
    let head = hyper::Response::builder().status(response.status);
    let head = response.headers.into_iter().fold(head, |head, (name, value)| head.header(name, value));
    head.body(response.body.into()).map_err(io::Error::other)
}
