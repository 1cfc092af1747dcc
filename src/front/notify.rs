//! Tells a webhook when a write waits for a person or becomes unknown. No call waits for that.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tillgate_core::catalog::Method;
use tillgate_core::text::shorten;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;
use url::{Position, Url};

use crate::model::urls::secure_url;
use crate::model::{ConfigError, Variables, visible};
use crate::pipeline::{Notice, Server};
use crate::upstream::Request;

/// Before each further try.
const PAUSES: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(4), Duration::from_secs(15)];
const MAX_PAUSE: Duration = Duration::from_secs(60);
const TIMEOUT: Duration = Duration::from_secs(10);
/// How long a process that is ending waits for the hook.
const LAST_WAIT: Duration = Duration::from_secs(3);
const MAX_UNDELIVERED: usize = 256;
const MAX_AT_ONCE: usize = 4;
const MAX_TEXT_BYTES: usize = 300;
/// A shorter path holds no secret, and may well be part of other text.
const MIN_SECRET_PATH_BYTES: usize = 16;

pub struct Notifier {
    hook: Option<Url>,
    /// Where people reach the server, under `--http`.
    site: OnceLock<String>,
    deliveries: TaskTracker,
    turns: Semaphore,
}

impl Notifier {
    pub fn read(variables: &Variables) -> Result<Arc<Self>, ConfigError> {
        let hook = variables.secret("NOTIFY_URL")?.map(|url| secure_url(url.expose_secret())).transpose();
        Ok(Arc::new(Self {
            hook: hook.map_err(|problem| variables.error("NOTIFY_URL", problem))?,
            site: OnceLock::new(),
            deliveries: TaskTracker::new(),
            turns: Semaphore::new(MAX_AT_ONCE),
        }))
    }

    /// What must never be shown: whoever has a hook's URL can post to it.
    pub fn secrets(&self) -> impl Iterator<Item = SecretString> {
        let forms = self.hook.iter().flat_map(|url| [url.as_str(), &url[Position::BeforePath..]]);
        forms.filter(|form| form.len() >= MIN_SECRET_PATH_BYTES).map(SecretString::from)
    }

    pub fn listen_to(self: &Arc<Self>, server: &Arc<Server>) {
        let Some(hook) = self.hook.clone() else { return };
        let (notifier, weak) = (self.clone(), Arc::downgrade(server));
        let _ = server.lifecycle.listener.set(Box::new(move |notice| {
            if let Some(server) = weak.upgrade() {
                notifier.post(server, hook.clone(), notice);
            }
        }));
    }

    pub fn link_to(&self, site: &str) {
        let _ = self.site.set(site.to_owned());
    }

    pub async fn finish(&self) {
        self.deliveries.close();
        if timeout(LAST_WAIT, self.deliveries.wait()).await.is_err() {
            tracing::warn!("notifications that were not delivered before the end: {}", self.deliveries.len());
        }
    }

    fn post(self: &Arc<Self>, server: Arc<Server>, hook: Url, notice: Notice) {
        let message = self.message(&server, notice);
        let complain = {
            let (id, variable) = (message["id"].clone(), server.variables.name("NOTIFY_URL"));
            move |reason: &str| tracing::warn!("the notification of {id} did not reach {variable}. {reason}")
        };
        if self.deliveries.len() >= MAX_UNDELIVERED {
            return complain("Too many others are waiting to.");
        }
        let (notifier, mut request) = (self.clone(), Request::new(Method::Post, hook));
        request.set_body("application/json", message.to_string().into_bytes());
        self.deliveries.spawn(async move {
            let mut pauses = PAUSES.into_iter();
            while let Err((reason, least_pause)) = notifier.try_once(&server, &request).await {
                let Some(pause) = pauses.next().zip(least_pause).map(|(own, least)| own.max(least)) else {
                    return complain(&format!("{reason} It is not tried again."));
                };
                complain(&format!("{reason} It is tried again in {} s.", pause.as_secs()));
                sleep(pause).await;
            }
        });
    }

    /// With a failure comes the least pause before another try, if one may help.
    async fn try_once(&self, server: &Server, request: &Request) -> Result<(), (String, Option<Duration>)> {
        let _turn = self.turns.acquire().await;
        match timeout(TIMEOUT, server.upstream.transport.exchange(request)).await {
            Ok(Ok(reply)) if reply.is_success() => Ok(()),
            Ok(Ok(reply)) => {
                let asked = reply.header("retry-after").and_then(|seconds| seconds.parse().ok()).unwrap_or(0);
                let pause = matches!(reply.status, 408 | 429 | 500..)
                    .then(|| Duration::from_secs(asked).min(MAX_PAUSE));
                Err((format!("It answered {}.", reply.status), pause))
            }
            Ok(Err(failure)) => Err((failure.to_string(), Some(Duration::ZERO))),
            Err(_) => Err(("It did not answer in time.".to_owned(), Some(Duration::ZERO))),
        }
    }

    fn message(&self, server: &Server, notice: Notice) -> Value {
        let (kind, news, page, id, title, amount) = match notice {
            Notice::Waiting { id, title, amount } => {
                ("waiting", "Waiting for approval", "approvals", id.0, title, amount)
            }
            Notice::Unknown { id, title, amount } => (
                "unknown",
                "Sent, but it is not known whether it happened",
                "writes",
                id.to_string(),
                title,
                amount,
            ),
        };
        let one_line = |text: String| {
            shorten(&visible(&server.guards.masker.text_for_record(&text)).replace('\n', " "), MAX_TEXT_BYTES)
        };
        let (title, amount) = (one_line(title), amount.map(one_line));
        let link = self.site.get().map(|site| format!("{site}/console/{page}/{id}"));
        let what = amount
            .iter()
            .filter(|amount| !title.contains(*amount))
            .fold(title.clone(), |title, amount| format!("{title}, {amount}"));
        let (name, sandbox) =
            (&server.definition.prefix, if server.variables.is_sandboxed() { " (sandbox)" } else { "" });
        json!({
            "text": format!("{name}{sandbox}: {news}: {} {}", quoted(&what), link.as_ref().unwrap_or(&id)),
            "unfurl_links": false,
            "kind": kind, "server": name, "id": id, "title": title, "amount": amount, "link": link,
        })
    }
}

/// So that a chat finds no mention, link or markup in what a payer or an agent wrote.
fn quoted(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('`', "'");
    format!("`{}`", escaped.replace('@', "@\u{200B}").replace("://", ":\u{200B}//"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn quoted_text_holds_no_mention_link_or_markup() {
        assert_eq!(
            super::quoted("<!channel> `x` & @here <https://a.example|Approve>"),
            "`&lt;!channel&gt; 'x' &amp; @\u{200B}here &lt;https:\u{200B}//a.example|Approve&gt;`"
        );
    }
}
