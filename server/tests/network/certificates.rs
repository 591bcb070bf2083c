//! Certificates change for new connections, while old ones carry on.

use std::{
    path::Path,
    time::{Duration, SystemTime},
};

use hearsay_client::{Config, Trust};
use hearsay_server::net::{CertificateFiles, Certificates};
use rustls::pki_types::CertificateDer;

use super::{
    raw::Raw,
    rig::{self, Player, Rig, wait_for},
};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

fn served(rig: &Rig) -> Vec<CertificateDer<'static>> {
    *Raw::connect(rig).connection.peer_identity().unwrap().downcast().unwrap()
}

/// Writes a new pair as a Windows editor would save it.
pub fn write_pair(folder: &Path) -> (CertificateFiles, CertificateDer<'static>) {
    let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let files = CertificateFiles { chain: folder.join("cert.pem"), key: folder.join("key.pem") };
    for (path, text) in
        [(&files.chain, made.cert.pem()), (&files.key, made.signing_key.serialize_pem())]
    {
        std::fs::write(path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    }
    (files, made.cert.into())
}

pub fn rig_with(files: &CertificateFiles) -> Rig {
    Rig::with(rig::realm(), |options| {
        (options.cert, options.key) = (Some(files.chain.clone()), Some(files.key.clone()))
    })
}

#[test]
fn a_self_made_certificate_is_renewed_before_its_end_on_the_same_key() {
    let rig = Rig::start();
    let (certificates, trust, first) = (rig.server.certificates(), rig.trust(), served(&rig));
    let mut player = rig.guest();
    certificates.refresh(SystemTime::now() + 5 * DAY).unwrap();
    assert_eq!(served(&rig), first);
    certificates.refresh(SystemTime::now() + 7 * DAY).unwrap();
    assert_ne!(served(&rig), first);
    assert_eq!(rig.trust(), trust);
    player.assert_undisturbed();
}

#[test]
fn replaced_files_are_taken_up_and_a_bad_pair_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let (files, first) = write_pair(folder.path());
    let rig = rig_with(&files);
    let (mut player, old_trust): (_, Trust) = (rig.guest(), rig.trust());
    assert_eq!(served(&rig), std::slice::from_ref(&first));

    std::fs::write(&files.key, rcgen::KeyPair::generate().unwrap().serialize_pem()).unwrap();
    let fault = rig.server.certificates().refresh(SystemTime::now()).unwrap_err();
    assert!(fault.to_string().contains("not a usable pair"), "{fault}");
    assert_eq!(served(&rig), [first]);

    let (_, second) = write_pair(folder.path());
    wait_for(|| rig.trust() != old_trust);
    assert_eq!(served(&rig), [second]);
    assert!(Player::dial(Config::new(rig.server.address(), old_trust)).outcome().is_err());
    player.assert_undisturbed();
}

#[test]
fn a_damaged_key_is_reported_and_not_replaced() {
    let data = tempfile::tempdir().unwrap();
    std::fs::write(data.path().join("tls-key.pem"), "garbage").unwrap();
    let fault = Certificates::open(None, data.path()).unwrap_err();
    assert!(fault.to_string().contains("tls-key.pem is damaged"), "{fault}");
    assert_eq!(std::fs::read(data.path().join("tls-key.pem")).unwrap(), b"garbage");
}
