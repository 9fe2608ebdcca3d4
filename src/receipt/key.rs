//! Ed25519 keys, as PKCS#8 PEM, and their names as `did:key`.

use std::io;

use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{DecodePrivateKey, EncodePrivateKey, KeypairBytes};
use ed25519_dalek::{Signer, SigningKey, VerifyingKey};

const DID_PREFIX: &str = "did:key:";
/// The multicodec of an Ed25519 public key.
const ED25519: [u8; 2] = [0xed, 0x01];

/// A private key.
#[derive(Clone)]
pub struct Key {
    secret: SigningKey,
    did: String,
}

impl std::fmt::Debug for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.did)
    }
}

impl Key {
    fn of(secret: SigningKey) -> Self {
        let public = multibase(&[ED25519.as_slice(), secret.verifying_key().as_bytes()].concat());
        Self { secret, did: format!("{DID_PREFIX}{public}") }
    }

    /// A new one.
    ///
    /// # Errors
    /// If the system has no randomness to give.
    pub fn generate() -> io::Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self::of(SigningKey::from_bytes(&seed)))
    }

    /// Reads what `openssl genpkey -algorithm ed25519` writes.
    ///
    /// # Errors
    /// If it is anything else. The message holds nothing of the text.
    pub fn from_pem(pem: &str) -> Result<Self, &'static str> {
        SigningKey::from_pkcs8_pem(
            &pem.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n"),
        )
        .map(Self::of)
        .or(Err("it is not an Ed25519 private key in PKCS#8 PEM with no password"))
    }

    /// Writes it as OpenSSL does, without the public key, which some readers refuse.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_pem(&self, out: &mut impl io::Write) -> io::Result<()> {
        let bytes = KeypairBytes { secret_key: self.secret.to_bytes(), public_key: None };
        out.write_all(
            bytes
                .to_pkcs8_pem(LineEnding::LF)
                .map_err(|error| io::Error::other(error.to_string()))?
                .as_bytes(),
        )
    }

    /// The name of its public key.
    #[must_use]
    pub fn did(&self) -> &str {
        &self.did
    }

    pub(super) fn sign(&self, message: &[u8]) -> String {
        multibase(&self.secret.sign(message).to_bytes())
    }
}

fn multibase(bytes: &[u8]) -> String {
    format!("z{}", bs58::encode(bytes).into_string())
}

/// Decoding takes time by the square of the length, so it stops at the length that is wanted.
pub(super) fn from_multibase<const LENGTH: usize>(text: &str) -> Option<[u8; LENGTH]> {
    let (digits, mut bytes) =
        (text.strip_prefix('z').filter(|digits| digits.len() <= 2 * LENGTH)?, [0; LENGTH]);
    (bs58::decode(digits).onto(&mut bytes) == Ok(LENGTH)).then_some(bytes)
}

/// The `did:key` in a verification method, which may repeat its key after a `#`, if it names an
/// Ed25519 key.
#[must_use]
pub fn signer_in(method: &str) -> Option<&str> {
    public_key(method).map(|(did, _)| did)
}

pub(super) fn public_key(method: &str) -> Option<(&str, VerifyingKey)> {
    let (did, fragment) =
        method.split_once('#').map_or((method, None), |(did, fragment)| (did, Some(fragment)));
    let encoded = did
        .strip_prefix(DID_PREFIX)
        .filter(|encoded| fragment.is_none_or(|fragment| fragment == *encoded))?;
    let bytes = from_multibase::<34>(encoded)?;
    Some((did, VerifyingKey::try_from(bytes.strip_prefix(&ED25519)?).ok()?))
}
