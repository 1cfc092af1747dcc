//! An authorization server that publishes its keys, and signs whatever a test asks it to.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::rand::SystemRandom;
use ring::signature::{self, EcdsaKeyPair, Ed25519KeyPair, KeyPair, RsaKeyPair, RsaPublicKeyComponents};
use serde_json::{Value, json};
use tillgate_sandbox::{Request, Response, Sandbox};

pub const AUDIENCE: &str = "https://mcp.acme.example/mcp";

pub struct Issuer {
    pub name: String,
    pub site: Sandbox,
    published: Arc<Mutex<Vec<Value>>>,
}

impl Issuer {
    /// One of several tenants, with its metadata at the last place that is tried.
    pub fn publishing(keys: &[&Key]) -> Self {
        let published = Arc::new(Mutex::new(Vec::new()));
        let shared = published.clone();
        let site = Sandbox::start(move |request: &Request| {
            let origin = format!("http://{}", request.header("host").unwrap());
            match request.path.as_str() {
                "/realm/.well-known/openid-configuration" => Response::json(
                    200,
                    &json!({"issuer": format!("{origin}/realm"), "jwks_uri": format!("{origin}/keys"),
                        "authorization_endpoint": format!("{origin}/authorize"), "token_endpoint": format!("{origin}/token")}),
                ),
                "/token" => {
                    let code = Request::new(&format!("GET /?{}", request.text())).parameter("code");
                    Response::json(200, &json!({"id_token": code}))
                }
                "/keys" => Response::json(200, &json!({"keys": *shared.lock().unwrap()})),
                _ => Response::empty(404),
            }
        });
        let site = site.unwrap();
        let issuer = Self { name: format!("{}/realm", site.url()), site, published };
        issuer.publish(keys);
        issuer
    }

    pub fn publish(&self, keys: &[&Key]) {
        *self.published.lock().unwrap() = keys.iter().map(|key| key.jwk.clone()).collect();
    }

    /// Good ones, for `alice` with both scopes, but for `changes`. A null removes a claim.
    pub fn claims(&self, changes: Value) -> Value {
        let mut claims = json!({"iss": self.name, "aud": AUDIENCE, "sub": "alice", "exp": now() + 3_600, "scope": "acme:read acme:write"});
        let fields = claims.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());
        claims
    }
}

type Sign = Box<dyn Fn(&[u8]) -> Vec<u8>>;

pub struct Key {
    pub header: Value,
    jwk: Value,
    sign: Sign,
}

impl Key {
    pub fn new(algorithm: &str, id: &str) -> Self {
        let random = SystemRandom::new();
        let curve = |name, kind| -> (Value, Sign) {
            let stored = EcdsaKeyPair::generate_pkcs8(kind, &random).unwrap();
            let pair = EcdsaKeyPair::from_pkcs8(kind, stored.as_ref(), &random).unwrap();
            let point = &pair.public_key().as_ref()[1..];
            let (x, y) = point.split_at(point.len() / 2);
            let jwk = json!({"kty": "EC", "crv": name, "x": encode(x), "y": encode(y)});
            (
                jwk,
                Box::new(move |message| pair.sign(&SystemRandom::new(), message).unwrap().as_ref().to_vec()),
            )
        };
        // `ring` makes no RSA keys.
        let rsa = |padding: &'static dyn signature::RsaEncoding| -> (Value, Sign) {
            let pair = RsaKeyPair::from_pkcs8(include_bytes!("throwaway-rsa.der")).unwrap();
            let public = RsaPublicKeyComponents::<Vec<u8>>::from(pair.public());
            let sign = move |message: &[u8]| {
                let mut signature = vec![0; pair.public().modulus_len()];
                pair.sign(padding, &SystemRandom::new(), message, &mut signature).unwrap();
                signature
            };
            (json!({"kty": "RSA", "n": encode(public.n), "e": encode(public.e)}), Box::new(sign))
        };
        let (mut jwk, sign): (Value, Sign) = match algorithm {
            "ES256" => curve("P-256", &signature::ECDSA_P256_SHA256_FIXED_SIGNING),
            "ES384" => curve("P-384", &signature::ECDSA_P384_SHA384_FIXED_SIGNING),
            "RS256" => rsa(&signature::RSA_PKCS1_SHA256),
            "RS512" => rsa(&signature::RSA_PKCS1_SHA512),
            "PS256" => rsa(&signature::RSA_PSS_SHA256),
            "EdDSA" | "Ed25519" => {
                let pair =
                    Ed25519KeyPair::from_pkcs8(Ed25519KeyPair::generate_pkcs8(&random).unwrap().as_ref())
                        .unwrap();
                let jwk = json!({"kty": "OKP", "crv": "Ed25519", "x": encode(pair.public_key())});
                (jwk, Box::new(move |message| pair.sign(message).as_ref().to_vec()))
            }
            "HS256" => {
                let key = ring::hmac::Key::new(ring::hmac::HMAC_SHA256, id.as_bytes());
                let sign = move |message: &[u8]| ring::hmac::sign(&key, message).as_ref().to_vec();
                (json!({"kty": "oct", "k": encode(id)}), Box::new(sign))
            }
            _ => (json!({}), Box::new(|_| Vec::new())),
        };
        jwk["kid"] = id.into();
        Self { header: json!({"alg": algorithm, "kid": id, "typ": "at+jwt"}), jwk, sign }
    }

    pub fn token(&self, claims: &Value) -> String {
        let signed = format!("{}.{}", encode(self.header.to_string()), encode(claims.to_string()));
        format!("{signed}.{}", encode((self.sign)(signed.as_bytes())))
    }
}

pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}
