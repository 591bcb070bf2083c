//! The server's [`Certificates`]: the operator's files, or its own made on a lasting key.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, SystemTime},
};

use anyhow::Context;
use ring::digest::{SHA256, digest};
use rustls::{
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, NoServerSessionStorage, ParsedCertificate, ResolvesServerCert},
    sign::CertifiedKey,
};

use crate::access::private_file;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Browsers accept a certificate by its hash only if it is valid for under 14 days. This one is
/// valid from a day before it was made, for clocks that are slow.
const VALID_AFTER_MAKING: Duration = DAY.saturating_mul(12);
const RENEW_AFTER: Duration = DAY.saturating_mul(6);

/// An operator's certificate chain and its key, as PEM files.
#[derive(Clone, Debug)]
pub struct CertificateFiles {
    /// The chain, the server's own certificate first.
    pub chain: PathBuf,
    /// The private key.
    pub key: PathBuf,
}

/// The certificate that new connections get. Those already open are not touched by a change.
pub struct Certificates {
    provider: Arc<CryptoProvider>,
    source: Source,
    current: Mutex<Current>,
}

enum Source {
    Files(CertificateFiles),
    /// The lasting key, as PEM.
    Own(String),
}

struct Current {
    certified: Arc<CertifiedKey>,
    pin: String,
    since: SystemTime,
}

impl Certificates {
    /// Loads the operator's files, or else the key in the data folder, which is made if need be.
    pub fn open(files: Option<CertificateFiles>, data: &Path) -> anyhow::Result<Certificates> {
        #[allow(deprecated, reason = "ring is not post-quantum, but needs only a C compiler")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let source = match files {
            Some(files) => Source::Files(files),
            None => Source::Own(private_file::read_or_make(&data.join("tls-key.pem"), || {
                Ok(rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?.serialize_pem())
            })?),
        };
        let current = Mutex::new(source.load(&provider, SystemTime::now())?);
        Ok(Certificates { provider, source, current })
    }

    /// Takes up replaced files, or renews a self-made certificate that is half spent by `now`.
    /// After an error the old certificate stays. A running server calls this every second.
    pub fn refresh(&self, now: SystemTime) -> anyhow::Result<()> {
        let age = now.duration_since(self.current().since);
        if self.is_self_made() && age.is_ok_and(|age| age < RENEW_AFTER) {
            return Ok(());
        }
        let fresh = self.source.load(&self.provider, now)?;
        let mut current = self.current();
        if fresh.certified.cert != current.certified.cert {
            tracing::info!(pin = fresh.pin, "new connections get a new certificate");
            *current = fresh;
        }
        Ok(())
    }

    /// What native clients pin: the SHA-256 hash of the public key, in hexadecimal.
    pub fn pin(&self) -> String {
        self.current().pin.clone()
    }

    /// The SHA-256 hash of the certificate itself, in hexadecimal. Browsers need it to accept one
    /// that is self-made.
    pub fn hash(&self) -> String {
        hex::encode(digest(&SHA256, &self.current().certified.cert[0]))
    }

    /// Whether the server made the certificate itself.
    pub fn is_self_made(&self) -> bool {
        matches!(self.source, Source::Own(_))
    }

    pub(crate) fn tls_config(
        self: &Arc<Self>,
        protocols: &[&[u8]],
    ) -> Result<rustls::ServerConfig, rustls::Error> {
        let mut config = rustls::ServerConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_no_client_auth()
            .with_cert_resolver(self.clone());
        config.alpn_protocols = protocols.iter().map(|protocol| protocol.to_vec()).collect();
        // A resumed session would never see a replaced certificate.
        (config.session_storage, config.send_tls13_tickets) =
            (Arc::new(NoServerSessionStorage {}), 0);
        Ok(config)
    }

    fn current(&self) -> MutexGuard<'_, Current> {
        self.current.lock().expect("nothing panics while holding the certificate")
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.current().certified.clone())
    }
}

impl std::fmt::Debug for Certificates {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Certificates")
    }
}

impl Source {
    fn load(&self, provider: &CryptoProvider, now: SystemTime) -> anyhow::Result<Current> {
        let (chain, key) = match self {
            Source::Files(files) => files.read()?,
            Source::Own(key) => {
                certify(key, now).context("the data folder's tls-key.pem is damaged")?
            }
        };
        let certified = CertifiedKey::from_der(chain, key, provider)
            .context("the certificate and the private key are not a usable pair")?;
        let public_key =
            ParsedCertificate::try_from(certified.end_entity_cert()?)?.subject_public_key_info();
        let pin = hex::encode(digest(&SHA256, &public_key));
        Ok(Current { certified: Arc::new(certified), pin, since: now })
    }
}

type Pair = (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>);

impl CertificateFiles {
    fn read(&self) -> anyhow::Result<Pair> {
        let (chain, key) = (private_file::read(&self.chain)?, private_file::read(&self.key)?);
        let chain = CertificateDer::pem_slice_iter(chain.as_bytes()).collect::<Result<Vec<_>, _>>();
        let chain = chain.ok().filter(|chain| !chain.is_empty());
        // The parser's own errors can quote the file, so they are not passed on.
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).ok();
        Ok((
            chain.with_context(|| format!("{} holds no PEM certificate", self.chain.display()))?,
            key.with_context(|| format!("{} holds no PEM private key", self.key.display()))?,
        ))
    }
}

fn certify(key: &str, now: SystemTime) -> anyhow::Result<Pair> {
    let key = rcgen::KeyPair::from_pem(key)?;
    let mut details = rcgen::CertificateParams::new(["localhost".to_owned()])?;
    (details.not_before, details.not_after) =
        ((now - DAY).into(), (now + VALID_AFTER_MAKING).into());
    let certificate = details.self_signed(&key)?;
    Ok((vec![certificate.into()], PrivateKeyDer::Pkcs8(key.serialize_der().into())))
}
