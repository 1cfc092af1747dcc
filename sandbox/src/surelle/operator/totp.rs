//! One-time codes by RFC 6238: SHA-1, six digits, thirty seconds, and each good once.

use ring::hmac;

use crate::surelle::wire::{token, unix_seconds};

const STEP_SECONDS: u64 = 30;

/// Both ends of an account's second factor: the phone, and the platform's check.
pub struct Authenticator {
    secret: String,
    last_spent: u64,
    /// How many steps its clock has been put forward.
    skipped: u64,
}

impl Authenticator {
    pub fn new() -> Self {
        Self { secret: token(), last_spent: 0, skipped: 0 }
    }

    /// If the current code is spent the clock moves on, so that nobody has to wait for the next.
    pub fn next_code(&mut self) -> String {
        self.skipped += (self.last_spent + 1).saturating_sub(self.step());
        code(self.secret.as_bytes(), self.step())
    }

    /// Allows one step of drift either way.
    pub fn accept(&mut self, given: &str) -> bool {
        let now = self.step();
        let mut unspent = (now - 1).max(self.last_spent + 1)..=now + 1;
        let found = unspent.find(|step| code(self.secret.as_bytes(), *step) == given);
        found.inspect(|step| self.last_spent = *step).is_some()
    }

    fn step(&self) -> u64 {
        unix_seconds() / STEP_SECONDS + self.skipped
    }
}

fn code(secret: &[u8], step: u64) -> String {
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, secret), &step.to_be_bytes());
    let digest = tag.as_ref();
    let at = usize::from(digest[19] & 0x0f);
    let number = u32::from_be_bytes([digest[at] & 0x7f, digest[at + 1], digest[at + 2], digest[at + 3]]);
    format!("{:06}", number % 1_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_match_the_vectors_in_rfc_6238() {
        for (time, expected) in [(59, "287082"), (1_111_111_109, "081804"), (20_000_000_000, "353130")] {
            assert_eq!(code(b"12345678901234567890", time / STEP_SECONDS), expected);
        }
    }
}
