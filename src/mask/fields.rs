//! What a field's name says of its value.

use tillgate_core::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// A card's security code or PIN.
    Code,
    Secret,
    CardNumber,
    /// Digits here are an id or an amount, even where they could pass for a card number.
    Identifier,
    Text,
}

/// Names match by how they end, so that `cvc_check` and `password_updated_at` are ordinary.
const CODES: &[&str] = &[
    "cvv",
    "cvv2",
    "cvc",
    "cvc2",
    "cvn",
    "cvd",
    "cav2",
    "csc",
    "pin",
    "securitycode",
    "cardcode",
    "cvvnumber",
    "verificationvalue",
    "cardverification",
    "cardverificationcode",
    "otp",
    "totp",
];
const SECRETS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "pwd",
    "pass",
    "passphrase",
    "passwordconfirmation",
    "passwordhash",
    "secret",
    "secrets",
    "secretkey",
    "secrettoken",
    "secretaccesskey",
    "privatekey",
    "apikey",
    "signingkey",
    "signaturekey",
    "hmackey",
    "encryptionkey",
    "accesstoken",
    "refreshtoken",
    "bearertoken",
    "authtoken",
    "apitoken",
    "pinblock",
    "trackdata",
    "track1",
    "track2",
];
const CARD_NUMBERS: &[&str] =
    &["pan", "cardnumber", "cardnum", "cardno", "ccnumber", "ccnum", "primaryaccountnumber"];
const IDENTIFIERS: &[&str] = &[
    "id",
    "ids",
    "uuid",
    "guid",
    "txid",
    "identifier",
    "ref",
    "reference",
    "references",
    "token",
    "tokens",
    "key",
    "code",
    "barcode",
    "cursor",
    "after",
    "before",
    "iban",
    "arn",
    "rrn",
    "stan",
    "imei",
    "sku",
    "gtin",
    "hash",
    "fingerprint",
    "nonce",
    "phone",
    "amount",
    "balance",
    "total",
    "fee",
    "timestamp",
    "time",
    "at",
    "version",
];
/// A shorter name matches only as a whole word: `japan` has no card number.
const MIN_GLUED_LETTERS: usize = 6;

/// `parent` is the name of the object that has the field.
pub fn classify(name: &str, parent: &str) -> Field {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| has_ending(name, ending));
    if let Some(secret) = secret_kind(name) {
        secret
    } else if ends_in(CARD_NUMBERS) {
        Field::CardNumber
    } else if ends_in(IDENTIFIERS) {
        Field::Identifier
    } else if ends_in(&["number", "no"]) {
        let of_card = |name: &str| {
            words(name).iter().any(|word| matches!(word.as_str(), "card" | "cards" | "creditcard"))
        };
        match &words(name)[..] {
            [_] if of_card(parent) => Field::CardNumber,
            // Card schemes say "account number" for the one on the card.
            [_] => Field::Text,
            [.., owner, _] if owner == "account" => Field::Text,
            _ => Field::Identifier,
        }
    } else {
        Field::Text
    }
}

pub fn secret_kind(name: &str) -> Option<Field> {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| has_ending(name, ending));
    (ends_in(CODES).then_some(Field::Code)).or_else(|| ends_in(SECRETS).then_some(Field::Secret))
}

/// Whether the last words of `name`, in any casing, spell `ending`. This runs on every key of a
/// reply, so it allocates nothing.
fn has_ending(name: &str, ending: &str) -> bool {
    let bytes = name.as_bytes();
    let mut letters = (0..bytes.len()).rev().filter(|at| bytes[*at].is_ascii_alphanumeric());
    let mut start = 0;
    for wanted in ending.bytes().rev() {
        match letters.next() {
            Some(at) if bytes[at].to_ascii_lowercase() == wanted => start = at,
            _ => return false,
        }
    }
    let opens_word = |before: &u8| {
        !before.is_ascii_alphabetic() || (before.is_ascii_lowercase() && bytes[start].is_ascii_uppercase())
    };
    ending.len() >= MIN_GLUED_LETTERS || bytes[..start].last().is_none_or(opens_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_judged_by_its_last_words() {
        let cases = [
            (Field::Code, "cvc CVV2 card[cvc] encryptedSecurityCode verification_value"),
            (Field::Secret, "client_secret apiKey X-API-KEY newpassword access_token"),
            (Field::CardNumber, "card_number cardNumber PAN card[number]"),
            (Field::Identifier, "pspReference card_id token invoice_number publishable_key"),
            (Field::Text, "cvc_check japan compass paid description number account_number"),
        ];
        for (expected, names) in cases {
            names.split(' ').for_each(|name| assert_eq!(classify(name, ""), expected, "{name}"));
        }
        assert_eq!(classify("number", "creditCard"), Field::CardNumber);
    }
}
