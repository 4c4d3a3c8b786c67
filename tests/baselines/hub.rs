//! `hf:` names, against a mirror on loopback that serves one repository from a folder.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};

use assert_cmd::Command;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[derive(Clone, Copy, Default, PartialEq)]
enum Fault {
    #[default]
    None,
    /// Announces each file, then sends an error page in its place.
    ErrorPage,
    FlippedByte,
    Silence,
}

#[derive(Default)]
struct Log {
    fault: Fault,
    requests: Vec<String>,
    held_open: Vec<TcpStream>,
}

struct Mirror {
    endpoint: String,
    repository: TempDir,
    home: TempDir,
    log: Arc<Mutex<Log>>,
}

impl Mirror {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let (repository, home) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let log = Arc::new(Mutex::new(Log::default()));
        let (folder, shared) = (repository.path().to_owned(), log.clone());
        std::thread::spawn(move || {
            listener
                .incoming()
                .for_each(|stream| answer(stream.unwrap(), &folder, &mut shared.lock().unwrap()));
        });
        Self { endpoint, repository, home, log }
    }

    fn with_bert() -> Self {
        let mirror = Self::start();
        crate::bert::write_tiny(mirror.repository.path(), "roberta");
        mirror
    }

    fn set(&self, fault: Fault) {
        self.log.lock().unwrap().fault = fault;
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap().requests)
    }

    fn tag(&self, model: &str) -> Command {
        let mut command = crate::judou();
        command.env_clear().env("HF_ENDPOINT", &self.endpoint).env("HF_HOME", self.home.path());
        command.args(["tag", "--text", "学而时习之", "--model", model]);
        command
    }

    /// What the repository's model writes when opened as a folder.
    fn expected(&self) -> String {
        crate::stdout(&mut self.tag(self.repository.path().to_str().unwrap()))
    }
}

fn answer(mut stream: TcpStream, folder: &Path, log: &mut Log) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let request = lines.collect::<Vec<_>>().remove(0);
    log.requests.push(request.clone());
    if log.fault == Fault::Silence {
        return log.held_open.push(stream);
    }
    let url = request.split(' ').nth(1).unwrap();
    let file = url.strip_prefix("/owner/model/resolve/").and_then(|rest| rest.split_once('/'));
    let found = file.and_then(|(_, name)| fs::read(folder.join(name)).ok());
    let mut status = if found.is_some() { 200 } else { 404 };
    let mut body = found.unwrap_or_default();
    let mut etag: String = Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
    // Only weights are named by their SHA-256.
    let is_weights = url.ends_with(".safetensors");
    etag.truncate(if is_weights { 64 } else { 40 });
    let is_get = request.starts_with("GET");
    match log.fault {
        Fault::ErrorPage if is_get => (status, body) = (403, b"<html>Forbidden</html>".to_vec()),
        Fault::FlippedByte if is_get && is_weights => *body.last_mut().unwrap() ^= 1,
        _ => {}
    }
    let head = format!(
        "HTTP/1.1 {status} \r\nETag: \"{etag}\"\r\nX-Repo-Commit: {COMMIT}\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), if is_get { &body } else { &[] }].concat()).unwrap();
}

#[test]
fn a_model_is_downloaded_once_and_then_works_offline() {
    let mirror = Mirror::with_bert();
    let expected = mirror.expected();
    assert!(mirror.take_requests().is_empty(), "a folder needs no network");
    assert_eq!(crate::stdout(&mut mirror.tag("hf:owner/model@v2")), expected);
    assert!(mirror.take_requests().iter().all(|request| request.contains("/resolve/v2/")));

    assert_eq!(crate::stdout(&mut mirror.tag("hf:owner/model@v2")), expected);
    assert!(mirror.take_requests().iter().all(|request| request.starts_with("HEAD")));
    assert_eq!(crate::stdout(mirror.tag("hf:owner/model@v2").env("HF_HUB_OFFLINE", "1")), expected);
    crate::assert_refused(mirror.tag("hf:owner/other").env("HF_HUB_OFFLINE", "1"), "HF_HUB_OFFLINE is set");
    assert!(mirror.take_requests().is_empty());
}

#[test]
fn a_judou_checkpoint_loads_from_the_hub() {
    let mirror = Mirror::start();
    let model = crate::in_repository("tests/core/format-1.safetensors");
    fs::copy(model, mirror.repository.path().join("model.safetensors")).unwrap();
    assert_eq!(crate::stdout(&mut mirror.tag("hf:owner/model")), mirror.expected());
}

#[test]
fn a_bad_download_is_refused_and_not_kept() {
    for (fault, reason) in [(Fault::ErrorPage, "wrong size"), (Fault::FlippedByte, "wrong SHA-256")] {
        let mirror = Mirror::with_bert();
        mirror.set(fault);
        crate::assert_refused(&mut mirror.tag("hf:owner/model"), reason);
        mirror.set(Fault::None);
        assert_eq!(crate::stdout(&mut mirror.tag("hf:owner/model")), mirror.expected());
    }
}

#[test]
fn a_silent_server_is_given_up_for_the_cache() {
    let mirror = Mirror::with_bert();
    let expected = crate::stdout(&mut mirror.tag("hf:owner/model"));
    mirror.set(Fault::Silence);
    assert_eq!(crate::stdout(mirror.tag("hf:owner/model").env("HF_HUB_DOWNLOAD_TIMEOUT", "1")), expected);
    crate::assert_refused(mirror.tag("hf:owner/other").env("HF_HUB_DOWNLOAD_TIMEOUT", "1"), "silent for 1 s");
}

#[test]
fn wrong_names_are_explained() {
    let mirror = Mirror::start();
    for name in ["hf:", "hf:model", "hf:owner/..", "hf:owner/model/more", "hf:owner/model@"] {
        crate::assert_refused(&mut mirror.tag(name), "expected hf:OWNER/NAME");
    }
    assert!(mirror.take_requests().is_empty());
    crate::assert_refused(&mut mirror.tag("hf:owner/other"), "no such model");
}
