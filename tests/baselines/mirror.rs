//! A Hub on loopback, which serves `owner/model` from a folder.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use assert_cmd::Command;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

#[derive(Clone, Default, PartialEq)]
pub enum Manner {
    #[default]
    Sound,
    /// Answers everything with this status.
    Status(u16),
    /// Answers everything with a web page.
    LoginPage,
    HangsUp,
    Silent,
    /// Sends every request on to this endpoint.
    RedirectsTo(String),
    /// Announces each file, then sends an error page in its place.
    ErrorPage,
    FlipsAByte,
    /// Sends half of the weights.
    Stalls,
    /// Keeps the weights in a Xet store, which never answers.
    XetStalls,
}

#[derive(Default)]
struct State {
    manner: Manner,
    /// Counts the updates of the repository.
    commit: u8,
    requests: Vec<String>,
    held_open: Vec<TcpStream>,
}

pub struct Mirror {
    pub endpoint: String,
    pub repository: TempDir,
    pub home: TempDir,
    state: Arc<Mutex<State>>,
}

impl Mirror {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let (repository, home) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let state = Arc::new(Mutex::new(State::default()));
        let (folder, shared) = (repository.path().to_owned(), state.clone());
        std::thread::spawn(move || {
            listener.incoming().for_each(|stream| shared.lock().unwrap().serve(stream.unwrap(), &folder));
        });
        Self { endpoint, repository, home, state }
    }

    pub fn with_bert() -> Self {
        let mirror = Self::start();
        crate::bert::write_tiny(mirror.repository.path(), "roberta");
        mirror
    }

    pub fn set(&self, manner: Manner) {
        self.state.lock().unwrap().manner = manner;
    }

    pub fn commit(&self) {
        self.state.lock().unwrap().commit += 1;
    }

    /// Each with its headers.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }

    /// The repository's folder in the cache.
    pub fn cached(&self) -> PathBuf {
        self.home.path().join("hub/models--owner--model")
    }

    pub fn tag(&self, model: &str) -> Command {
        let mut command = crate::judou();
        // Windows cannot open a socket without this variable.
        command.env_clear().envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command.env("HF_ENDPOINT", &self.endpoint).env("HF_HOME", self.home.path());
        command.args(["tag", "--format", "jsonl", "--text", "学而时习之", "--model", model]);
        command
    }

    /// What the repository's model writes when opened as a folder.
    pub fn expected(&self) -> String {
        crate::stdout(&mut self.tag(self.repository.path().to_str().unwrap()))
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A status, headers and a body.
type Answer = (u16, Vec<String>, Vec<u8>);

impl State {
    fn serve(&mut self, mut stream: TcpStream, folder: &Path) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let request = lines.collect::<Vec<_>>().join("\n");
        let (url, is_get) = (request.split(' ').nth(1).unwrap_or_default(), request.starts_with("GET"));
        self.requests.push(request.clone());
        let (status, headers, mut body) = match &self.manner {
            Manner::HangsUp => return,
            Manner::Silent => return self.held_open.push(stream),
            Manner::XetStalls if url.starts_with("/xet/") => return self.held_open.push(stream),
            Manner::XetStalls if url.contains("xet-read-token") => {
                let store = format!("http://{}/xet", stream.local_addr().unwrap());
                let token = serde_json::json!({"accessToken": "t", "exp": u32::MAX, "casUrl": store});
                (200, Vec::new(), token.to_string().into())
            }
            Manner::Status(status) => (*status, Vec::new(), Vec::new()),
            Manner::LoginPage => (200, Vec::new(), "<html>Log in</html>".into()),
            Manner::RedirectsTo(hub) => (308, vec![format!("Location: {hub}{url}")], "Moved".into()),
            Manner::ErrorPage if is_get => (200, Vec::new(), "<html>Busy</html>".into()),
            _ => self.file(url, folder),
        };
        let headers = String::from_iter(headers.iter().map(|header| format!("{header}\r\n")));
        let head = format!(
            "HTTP/1.1 {status} \r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
            body.len()
        );
        match self.manner {
            _ if !is_get => body.clear(),
            Manner::FlipsAByte if url.starts_with("/cdn/") => *body.last_mut().unwrap() ^= 1,
            Manner::Stalls if url.starts_with("/cdn/") => {
                body.truncate(body.len() / 2);
                self.held_open.push(stream.try_clone().unwrap());
            }
            _ => {}
        }
        // The client may have given up.
        let _ = stream.write_all(&[head.as_bytes(), &body].concat());
    }

    /// As on the real Hub, weights lie behind a redirect, and only the redirect describes them.
    fn file(&self, url: &str, folder: &Path) -> Answer {
        let name = url.rsplit('/').next().unwrap();
        let commit = format!("X-Repo-Commit: {:040x}", self.commit);
        match fs::read(folder.join(name)) {
            Ok(body) if url.starts_with("/cdn/") => (200, vec!["ETag: \"unrelated\"".into()], body),
            _ if !url.starts_with("/owner/model/resolve/") => (401, Vec::new(), Vec::new()),
            _ if url.contains("/typo/") => (404, vec!["X-Error-Code: RevisionNotFound".into()], Vec::new()),
            Err(_) => (404, Vec::new(), Vec::new()),
            Ok(body) if name.ends_with(".safetensors") => {
                let size = format!("X-Linked-Size: {}", body.len());
                let headers =
                    |last| vec![commit, format!("X-Linked-Etag: \"{}\"", sha256(&body)), size, last];
                match self.manner {
                    Manner::XetStalls => {
                        (200, headers(format!("X-Xet-Hash: {}", "ab".repeat(32))), body.clone())
                    }
                    _ => (302, headers(format!("Location: /cdn/{name}")), Vec::new()),
                }
            }
            Ok(body) => (200, vec![commit, format!("ETag: W/\"{}\"", &sha256(&body)[..40])], body),
        }
    }
}
