//! A platform on loopback that takes time to answer, and allows only so many requests a second.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tillgate_sandbox::{Request, Response, StandIn};
use tokio::sync::oneshot;

#[derive(Clone, Copy, Default)]
pub struct Pace {
    pub read: Duration,
    pub write: Duration,
    /// How many requests are let through in any one second. The rest get a 429 at once.
    pub rate: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    /// With the refused ones.
    pub requests: usize,
    pub refused: usize,
}

/// It stops when this is dropped.
pub struct Paced {
    pub url: String,
    platform: Arc<Mutex<Platform>>,
    _stop: oneshot::Sender<()>,
}

struct Platform {
    stand_in: Box<dyn StandIn>,
    pace: Pace,
    counts: Counts,
    last_second: VecDeque<Instant>,
}

impl Paced {
    pub fn start(pace: Pace, stand_in: impl StandIn) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let platform = Arc::new(Mutex::new(Platform {
            stand_in: Box::new(stand_in),
            pace,
            counts: Counts::default(),
            last_second: VecDeque::new(),
        }));
        let (stop, stopped) = oneshot::channel();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.spawn(accept(listener, platform.clone()));
        std::thread::spawn(move || runtime.block_on(stopped));
        Self { url, platform, _stop: stop }
    }

    pub fn counts(&self) -> Counts {
        self.platform.lock().unwrap().counts
    }
}

impl Platform {
    /// The response, and how long to hold it back.
    fn answer(&mut self, request: &Request) -> (Response, Duration) {
        self.counts.requests += 1;
        if let Some(rate) = self.pace.rate {
            self.last_second.retain(|arrived| arrived.elapsed() < Duration::from_secs(1));
            if self.last_second.len() >= rate {
                self.counts.refused += 1;
                return (error(429, "Too many requests."), Duration::ZERO);
            }
            self.last_second.push_back(Instant::now());
        }
        let delay = if self.stand_in.is_write(request) { self.pace.write } else { self.pace.read };
        (self.stand_in.handle(request), delay)
    }
}

/// In Stripe's envelope.
pub fn error(status: u16, message: &str) -> Response {
    Response::json(status, &json!({"error": {"type": "invalid_request_error", "message": message}}))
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

async fn exchange(
    request: hyper::Request<Incoming>,
    platform: Arc<Mutex<Platform>>,
) -> hyper::Result<hyper::Response<Full<Bytes>>> {
    let line = format!("{} {}", request.method(), request.uri());
    let request = Request { body: request.collect().await?.to_bytes().into(), ..Request::new(&line) };
    let (response, delay) = platform.lock().unwrap().answer(&request);
    // Even a sleep of zero waits for the timer's next millisecond.
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    let head = hyper::Response::builder().status(response.status).header("content-type", "application/json");
    Ok(head.body(response.body.into()).unwrap())
}
