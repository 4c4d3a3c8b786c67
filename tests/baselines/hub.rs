//! `hf:` names.

use std::fs;
use std::path::PathBuf;

use crate::mirror::{Manner, Mirror, sha256};
use crate::{assert_refused, in_repository, stdout};

const MODEL: &str = "hf:owner/model";
const TIMEOUT: &str = "HF_HUB_DOWNLOAD_TIMEOUT";

/// A repository without the `config.json` that is asked for first.
fn with_judou_model() -> Mirror {
    let mirror = Mirror::start();
    let model = in_repository("tests/core/format-1/plain-tagger.safetensors");
    fs::copy(model, mirror.repository.path().join("model.safetensors")).unwrap();
    mirror
}

fn weights_blob(mirror: &Mirror) -> PathBuf {
    let weights = fs::read(mirror.repository.path().join("model.safetensors")).unwrap();
    mirror.cached().join("blobs").join(sha256(&weights))
}

#[test]
fn a_model_is_downloaded_once_and_then_works_offline() {
    for mirror in [Mirror::with_bert(), with_judou_model()] {
        let (name, expected) = ("hf:owner/model@refs/pr/2", mirror.expected());
        assert!(mirror.take_requests().is_empty(), "a folder needs no network");
        assert_eq!(stdout(&mut mirror.tag(name)), expected);
        assert!(mirror.take_requests()[0].contains("/resolve/refs%2Fpr%2F2/"));

        assert_eq!(stdout(&mut mirror.tag(name)), expected);
        assert!(mirror.take_requests().iter().all(|request| request.starts_with("HEAD")));
        let commit = fs::read_to_string(mirror.cached().join("refs/refs/pr/2")).unwrap();
        for name in [name, &format!("{MODEL}@{commit}")] {
            assert_eq!(stdout(mirror.tag(name).env("HF_HUB_OFFLINE", "1")), expected);
        }
        assert_refused(mirror.tag(MODEL).env("HF_HUB_OFFLINE", "1"), "HF_HUB_OFFLINE is set");
        assert!(mirror.take_requests().is_empty());
    }
}

#[test]
fn a_cached_model_outlives_any_trouble_at_the_server() {
    let troubles = [
        (Manner::Status(429), "429"),
        (Manner::Status(503), "503"),
        (Manner::Status(401), "no such model"),
        (Manner::LoginPage, "does not answer as the Hub does"),
        (Manner::HangsUp, "connection closed"),
        (Manner::Silent, "silent for 2 s"),
    ];
    for mirror in [Mirror::with_bert(), with_judou_model()] {
        let expected = stdout(&mut mirror.tag(MODEL));
        for (trouble, reason) in troubles.clone() {
            mirror.set(trouble);
            mirror.take_requests();
            assert_eq!(stdout(mirror.tag(MODEL).env(TIMEOUT, "2")), expected, "{reason}");
            assert_eq!(mirror.take_requests().len(), 1, "a server in trouble is asked once");
            assert_refused(mirror.tag("hf:owner/model@uncached").env(TIMEOUT, "2"), reason);
        }
    }
}

#[test]
fn a_mirror_may_redirect_to_another_host_which_gets_no_token() {
    let (mirror, hub) = (Mirror::start(), Mirror::with_bert());
    mirror.set(Manner::RedirectsTo(hub.endpoint.clone()));
    assert_eq!(stdout(mirror.tag(MODEL).env("HF_TOKEN", "made-up")), hub.expected());
    assert!(mirror.take_requests().iter().all(|request| request.contains("Bearer made-up")));
    assert!(hub.take_requests().iter().all(|request| !request.contains("made-up")));

    mirror.set(Manner::RedirectsTo(mirror.endpoint.clone()));
    assert_refused(&mut mirror.tag("hf:owner/other"), "redirects without end");
}

#[test]
fn a_bad_or_stalled_download_is_refused_and_not_kept() {
    for (manner, reason) in [
        (Manner::ErrorPage, "wrong size"),
        (Manner::FlipsAByte, "wrong SHA-256"),
        (Manner::Stalls, "silent for 3 s"),
        (Manner::XetStalls, "silent for 3 s"),
    ] {
        let mirror = Mirror::with_bert();
        mirror.set(manner);
        assert_refused(mirror.tag(MODEL).env(TIMEOUT, "3"), reason);
        let blobs = fs::read_dir(mirror.cached().join("blobs")).unwrap();
        assert!(blobs.map(|blob| blob.unwrap().file_name().len()).all(|name| name == 40), "only small files");
        mirror.set(Manner::Sound);
        assert_eq!(stdout(&mut mirror.tag(MODEL)), mirror.expected());
    }
}

#[test]
fn an_update_is_fetched_and_a_broken_one_leaves_the_old_model() {
    let mirror = Mirror::with_bert();
    let old = stdout(&mut mirror.tag(MODEL));
    crate::bert::write_tiny(mirror.repository.path(), "bert");
    mirror.commit();
    mirror.set(Manner::FlipsAByte);
    assert_refused(&mut mirror.tag(MODEL), "wrong SHA-256");
    assert_eq!(stdout(mirror.tag(MODEL).env("HF_HUB_OFFLINE", "1")), old);
    mirror.set(Manner::Sound);
    assert_ne!(mirror.expected(), old);
    assert_eq!(stdout(&mut mirror.tag(MODEL)), mirror.expected());
    assert_eq!(stdout(mirror.tag(MODEL).env("HF_HUB_OFFLINE", "1")), mirror.expected());
}

#[cfg(unix)]
#[test]
fn files_that_were_in_the_cache_are_never_deleted() {
    let mirror = Mirror::with_bert();
    let expected = stdout(&mut mirror.tag(MODEL));
    // Python's huggingface_hub 2 links a blob on to a file named by its Xet hash.
    let (blob, stored) = (weights_blob(&mirror), mirror.home.path().join("ab".repeat(32)));
    fs::rename(&blob, &stored).unwrap();
    std::os::unix::fs::symlink(&stored, &blob).unwrap();
    for offline in ["0", "1"] {
        assert_eq!(stdout(mirror.tag(MODEL).env("HF_HUB_OFFLINE", offline)), expected);
    }

    fs::write(&stored, "spoilt").unwrap();
    for offline in ["0", "1"] {
        assert_refused(mirror.tag(MODEL).env("HF_HUB_OFFLINE", offline), "abab has the wrong SHA-256");
        assert_eq!(fs::read(&blob).unwrap(), b"spoilt");
    }
    fs::remove_file(&stored).unwrap();
    assert_eq!(stdout(&mut mirror.tag(MODEL)), expected, "the advice works");
}

#[test]
fn the_cache_and_the_token_are_where_python_keeps_them() {
    let mirror = Mirror::with_bert();
    let home = mirror.home.path().join(".cache/huggingface");
    fs::create_dir_all(&home).unwrap();
    fs::write(home.join("token"), "made-up\n").unwrap();
    let variable = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    stdout(mirror.tag(MODEL).env_remove("HF_HOME").env(variable, mirror.home.path()));
    let folder = home.join("hub/models--owner--model");
    let snapshot = folder.join("snapshots").join(fs::read_to_string(folder.join("refs/main")).unwrap());
    assert!(
        ["config.json", "vocab.txt", "model.safetensors"].iter().all(|file| snapshot.join(file).is_file())
    );
    assert!(mirror.take_requests()[0].contains("Bearer made-up"));
}

#[test]
fn wrong_names_are_explained() {
    let mirror = Mirror::start();
    for name in ["hf:", "hf:model", "hf:owner/..", "hf:owner/model/more", "hf:owner/model@"] {
        assert_refused(&mut mirror.tag(name), "expected hf:OWNER/NAME");
    }
    assert!(mirror.take_requests().is_empty());
    assert_refused(&mut mirror.tag("hf:owner/modle"), "no such model; check the name");
    assert_refused(&mut mirror.tag("hf:owner/model@typo"), "no revision typo");
    assert_refused(&mut mirror.tag(MODEL), "has no model.safetensors");
}
