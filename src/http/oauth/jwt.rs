//! A signed JWT, and the public keys that check one. No shared-secret algorithm is taken, and no
//! key that a token brings along.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::signature::{
    self, RsaParameters, RsaPublicKeyComponents, UnparsedPublicKey, VerificationAlgorithm,
};
use serde_json::Value;

/// Nothing in it is to be believed until a key has verified it.
pub struct Jwt<'a> {
    pub claims: Value,
    header: Value,
    algorithm: Algorithm,
    signed: &'a str,
    signature: Vec<u8>,
}

enum Algorithm {
    Rsa(&'static RsaParameters),
    /// With the name of the curve that its key must be on.
    Curve(&'static str, &'static dyn VerificationAlgorithm),
}

impl<'a> Jwt<'a> {
    pub fn parse(token: &'a str) -> Result<Self, &'static str> {
        const MALFORMED: &str = "The token is not a signed JWT.";
        let (signed, signature) = token.rsplit_once('.').ok_or(MALFORMED)?;
        let (header, claims) = signed.split_once('.').ok_or(MALFORMED)?;
        let json = |part| serde_json::from_slice::<Value>(&decode(part)?).ok();
        let (header, claims) = json(header).zip(json(claims)).ok_or(MALFORMED)?;
        if header.get("crit").is_some() {
            return Err("The token needs an extension that this server lacks.");
        }
        let algorithm = match header["alg"].as_str().unwrap_or_default() {
            "RS256" => Algorithm::Rsa(&signature::RSA_PKCS1_2048_8192_SHA256),
            "RS384" => Algorithm::Rsa(&signature::RSA_PKCS1_2048_8192_SHA384),
            "RS512" => Algorithm::Rsa(&signature::RSA_PKCS1_2048_8192_SHA512),
            "PS256" => Algorithm::Rsa(&signature::RSA_PSS_2048_8192_SHA256),
            "PS384" => Algorithm::Rsa(&signature::RSA_PSS_2048_8192_SHA384),
            "PS512" => Algorithm::Rsa(&signature::RSA_PSS_2048_8192_SHA512),
            "ES256" => Algorithm::Curve("P-256", &signature::ECDSA_P256_SHA256_FIXED),
            "ES384" => Algorithm::Curve("P-384", &signature::ECDSA_P384_SHA384_FIXED),
            "EdDSA" | "Ed25519" => Algorithm::Curve("Ed25519", &signature::ED25519),
            _ => return Err("The token is not signed with an asymmetric algorithm that this server takes."),
        };
        Ok(Self { claims, header, algorithm, signed, signature: decode(signature).ok_or(MALFORMED)? })
    }

    pub fn is_signed_by(&self, key: &Key) -> bool {
        let agrees =
            |name| self.header.get(name).zip(key.jwk.get(name)).is_none_or(|(ours, its)| ours == its);
        let (message, signature) = (self.signed.as_bytes(), &self.signature);
        agrees("kid")
            && agrees("alg")
            && match (&self.algorithm, &key.material) {
                (Algorithm::Rsa(padding), Material::Rsa(public)) => {
                    public.verify(padding, message, signature).is_ok()
                }
                (Algorithm::Curve(curve, algorithm), Material::Point(point)) if key.jwk["crv"] == *curve => {
                    UnparsedPublicKey::new(*algorithm, point).verify(message, signature).is_ok()
                }
                _ => false,
            }
    }
}

pub struct Key {
    jwk: Value,
    material: Material,
}

enum Material {
    Rsa(RsaPublicKeyComponents<Vec<u8>>),
    Point(Vec<u8>),
}

impl Key {
    /// `None` for a key that is not a public one for signatures.
    pub fn from_jwk(jwk: &Value) -> Option<Self> {
        /// What begins a point that is given by both its coordinates.
        const UNCOMPRESSED: u8 = 4;
        let bytes = |name| decode(jwk.get::<&str>(name)?.as_str()?.trim_end_matches('='));
        // Some issuers put a zero before a number, which `ring` refuses.
        let number = |name| Some(bytes(name)?.into_iter().skip_while(|byte| *byte == 0).collect());
        let material = match jwk["kty"].as_str()? {
            _ if jwk.get("use").is_some_and(|purpose| purpose != "sig") => return None,
            "RSA" => Material::Rsa(RsaPublicKeyComponents { n: number("n")?, e: number("e")? }),
            "EC" => Material::Point([vec![UNCOMPRESSED], bytes("x")?, bytes("y")?].concat()),
            "OKP" => Material::Point(bytes("x")?),
            _ => return None,
        };
        Some(Self { jwk: jwk.clone(), material })
    }
}

fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_URL_SAFE_NO_PAD.decode(text).ok()
}
