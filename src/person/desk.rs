//! Questions that are waiting on the server's own page.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::{OnceCell, watch};

use super::{Answer, Question, page};
use crate::{lock, random_token};

/// An agent in a loop must not be able to bury a person in pages.
const MAX_OPEN: usize = 16;

#[derive(Clone, Default)]
pub struct Desk(Arc<Inner>);

#[derive(Default)]
struct Inner {
    slips: Mutex<Vec<Slip>>,
    answered: watch::Sender<()>,
    home: OnceCell<Home>,
}

/// Where the pages are served.
struct Home {
    url: String,
    /// If so, that listener checks the `Host`, which a proxy may have changed.
    is_on_mcp_listener: bool,
}

#[derive(Clone)]
pub(super) struct Slip {
    /// The secret part of its link.
    token: String,
    /// A second secret, in the form, which only whoever can read the page has.
    pub form_token: String,
    pub question: Question,
    pub answer: Option<Answer>,
    lifetime: Duration,
    expires: Instant,
}

pub struct Posted {
    pub url: String,
    /// False if this same question was open already.
    pub is_new: bool,
}

impl Desk {
    /// Under `--http`, the pages are on the server's own listener, which people reach at this URL.
    pub fn serve_under(&self, url: &str) {
        let _ = self.0.home.set(Home { url: url.to_owned(), is_on_mcp_listener: true });
    }

    /// Puts a question on a page of its own. The listener starts with the first.
    pub async fn post(&self, question: &Question, lifetime: Duration) -> Result<Posted, String> {
        let home = self
            .0
            .home
            .get_or_try_init(|| self.listen())
            .await
            .map_err(|error| format!("The page could not be served: {error}."))?;
        let mut slips = self.slips();
        let open = slips
            .iter()
            .find(|slip| slip.question.binding == question.binding)
            .map(|slip| slip.token.clone());
        let token = open.clone().unwrap_or_else(random_token);
        if open.is_none() {
            if slips.len() >= MAX_OPEN {
                return Err(format!("{MAX_OPEN} questions are waiting for a person already."));
            }
            let (form_token, expires) = (random_token(), Instant::now() + lifetime);
            slips.push(Slip {
                token: token.clone(),
                form_token,
                question: question.clone(),
                answer: None,
                lifetime,
                expires,
            });
        }
        Ok(Posted { url: format!("{}{}{token}", home.url, page::PATH), is_new: open.is_none() })
    }

    /// The answer, if one has been given. It can be taken once.
    pub fn take(&self, binding: &str) -> Option<Answer> {
        let mut slips = self.slips();
        let position =
            slips.iter().position(|slip| slip.question.binding == binding && slip.answer.is_some())?;
        slips.remove(position).answer
    }

    /// Until the question is answered, or expires.
    pub async fn wait(&self, binding: &str) -> Answer {
        let mut answered = self.0.answered.subscribe();
        loop {
            let expires =
                self.slips().iter().find(|slip| slip.question.binding == binding).map(|slip| slip.expires);
            match (self.take(binding), expires) {
                (Some(answer), _) => return answer,
                (None, Some(expires)) => {
                    drop(tokio::time::timeout_at(expires.into(), answered.changed()).await)
                }
                (None, None) => return Answer::Silence,
            }
        }
    }

    pub fn withdraw(&self, binding: &str) {
        self.slips().retain(|slip| slip.question.binding != binding);
    }

    pub(super) fn origin(&self) -> String {
        let url = self.0.home.get().and_then(|home| url::Url::parse(&home.url).ok());
        url.map(|url| url.origin().ascii_serialization()).unwrap_or_default()
    }

    pub(super) fn answers_to(&self, host: Option<&str>) -> bool {
        self.0
            .home
            .get()
            .is_some_and(|home| home.is_on_mcp_listener || home.url.strip_prefix("http://") == host)
    }

    pub(super) fn slip(&self, token: &str) -> Option<Slip> {
        self.slips().iter().find(|slip| slip.token == token).cloned()
    }

    /// Only the first answer counts. The agent then has as long to collect it as the person had to give it.
    pub(super) fn answer(&self, token: &str, answer: Answer) -> Option<Slip> {
        let mut slips = self.slips();
        let slip = slips.iter_mut().find(|slip| slip.token == token)?;
        if slip.answer.is_none() {
            (slip.answer, slip.expires) = (Some(answer), Instant::now() + slip.lifetime);
            self.0.answered.send_replace(());
        }
        Some(slip.clone())
    }

    fn slips(&self) -> MutexGuard<'_, Vec<Slip>> {
        let mut slips = lock(&self.0.slips);
        slips.retain(|slip| Instant::now() < slip.expires);
        slips
    }

    async fn listen(&self) -> std::io::Result<Home> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (url, desk) = (format!("http://{}", listener.local_addr()?), self.clone());
        tokio::spawn(async move {
            loop {
                // A connection that was given up, or a shortage of files, passes.
                let Ok((stream, _)) = listener.accept().await else {
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                };
                let desk = desk.clone();
                let service = hyper::service::service_fn(move |request| page::respond(desk.clone(), request));
                let mut builder = hyper::server::conn::http1::Builder::new();
                tokio::spawn(
                    builder.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
                );
            }
        });
        Ok(Home { url, is_on_mcp_listener: false })
    }
}
