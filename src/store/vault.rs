//! Encrypts what waits in the journal, under a key that is kept elsewhere.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::digest::{SHA256, digest};
use ring::rand::{SecureRandom, SystemRandom};
use secrecy::{ExposeSecret, SecretString};

use super::private_folder;
use crate::model::{ConfigError, Variables, random_token};

const MIN_KEY_LENGTH: usize = 16;

pub struct Vault {
    given: Option<SecretString>,
    /// Made on first use.
    file: Option<PathBuf>,
    key: OnceLock<Option<LessSafeKey>>,
}

impl Vault {
    pub fn read(variables: &Variables) -> Result<Self, ConfigError> {
        let given = variables.secret("STATE_KEY")?;
        if given.as_ref().is_some_and(|key| key.expose_secret().len() < MIN_KEY_LENGTH) {
            return Err(variables.error(
                "STATE_KEY",
                format!("needs {MIN_KEY_LENGTH} characters or more. `openssl rand -hex 32` makes one."),
            ));
        }
        let given = given.or_else(|| variables.is_sandboxed().then(|| random_token().into()));
        Ok(Self {
            given,
            file: dirs::config_dir().map(|folder| folder.join("tillgate").join("state.key")),
            key: OnceLock::new(),
        })
    }

    pub fn secret(&self) -> Option<SecretString> {
        self.given.clone()
    }

    /// It opens only under the same `label`. `None` if there is no key.
    pub fn seal(&self, label: &str, text: String) -> Option<String> {
        let (mut nonce, mut bytes) = ([0; NONCE_LEN], text.into_bytes());
        SystemRandom::new().fill(&mut nonce).ok()?;
        self.key()?
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(label), &mut bytes)
            .ok()?;
        Some(STANDARD.encode([&nonce, &bytes[..]].concat()))
    }

    /// `None` under another key, too.
    pub fn open<T: serde::de::DeserializeOwned>(&self, label: &str, sealed: &str) -> Option<T> {
        let mut bytes = STANDARD.decode(sealed).ok()?;
        let (nonce, bytes) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        serde_json::from_slice(
            self.key()?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(label), bytes).ok()?,
        )
        .ok()
    }

    fn key(&self) -> Option<&LessSafeKey> {
        let from_file = || {
            let complain = |error: &std::io::Error| {
                tracing::warn!(
                    "no key for waiting writes can be kept, so they end with this process: {error}"
                )
            };
            kept_in(self.file.as_ref()?).inspect_err(complain).ok()
        };
        let key = self.key.get_or_init(|| {
            let secret = self.given.clone().or_else(from_file)?;
            let bytes = digest(&SHA256, secret.expose_secret().as_bytes());
            UnboundKey::new(&CHACHA20_POLY1305, bytes.as_ref()).ok().map(LessSafeKey::new)
        });
        key.as_ref()
    }
}

/// Of two processes that make it at once, one wins, and both read that.
fn kept_in(file: &Path) -> std::io::Result<SecretString> {
    if let Some(folder) = file.parent().filter(|_| !file.exists()) {
        private_folder(folder)?;
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(new, "{}{}", random_token(), random_token())?;
        new.as_file().sync_all()?;
        drop(new.persist_noclobber(file));
    }
    let text = std::fs::read_to_string(file)?;
    let key = Some(text.trim()).filter(|key| key.len() >= MIN_KEY_LENGTH);
    key.map(Into::into).ok_or_else(|| std::io::Error::other(format!("{} holds no key", file.display())))
}
