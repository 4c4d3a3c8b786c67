//! Two short texts, a way to run the program, and a client for its server on loopback.
#![allow(dead_code, reason = "each suite uses its own share")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use judou::text::Text;
use serde_json::Value;

pub const JUDOU: &str = env!("CARGO_BIN_EXE_judou");
pub const POEM: &str = "床前明月光，疑是地上霜。舉頭望明月，低頭思故鄉。";
pub const PROSE: &str = "客問曰：「山中何有？」對以《白雲》。童子收書入室，閉戶而坐。";

pub fn bare(line: &str) -> String {
    Text::parse(line).chars.into_iter().collect()
}

/// The exit status, output and messages of `judou LINE`, run in `folder`.
pub fn judou_in(folder: &Path, line: &str, input: &str) -> (i32, String, String) {
    let mut command = assert_cmd::Command::new(JUDOU);
    let output =
        command.current_dir(folder).args(line.split_whitespace()).write_stdin(input).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

pub fn judou(line: &str, input: &str) -> (i32, String, String) {
    judou_in(Path::new("."), line, input)
}

/// Talks to a server of its own, which ends when this is dropped.
pub struct Client {
    pub address: String,
    pub agent: ureq::Agent,
    server: Child,
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

impl Client {
    /// Starts `judou serve` with `options`.
    pub fn with(options: &str) -> Self {
        let mut command = Command::new(JUDOU);
        command.args(["serve", "--port", "0"]).args(options.split_whitespace());
        let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split(' ').find(|word| word.starts_with("http://127.0.0.1:")).unwrap();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { address: address.trim_end_matches('/').into(), agent, server }
    }

    /// With the model `fast`.
    pub fn plain() -> Self {
        Self::with("--model fast")
    }

    pub fn send(&self, path: &str, headers: &[(&str, &str)], body: impl ureq::AsSendBody) -> (u16, Value) {
        let request = self.agent.post(format!("{}{path}", self.address));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = request.send(body).unwrap();
        (response.status().as_u16(), serde_json::from_reader(response.into_body().into_reader()).unwrap())
    }

    /// The answer to a request that must succeed.
    pub fn ask(&self, path: &str, body: Value) -> Value {
        let (status, answer) = self.send(path, &[], body.to_string());
        assert_eq!(status, 200, "{answer}");
        answer
    }
}
