//! What only a model that can be held up shows. The rest is tested through the program.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::{Limits, run};
use crate::Punctuator;
use crate::model::{Error, Info, Model, Scores};
use crate::text::Text;

/// The model waits at a text with this character until it is let go.
const LOCK: char = '鎖';

#[derive(Default)]
struct Calls {
    locked_characters: usize,
    is_let_go: bool,
}

#[derive(Default)]
struct Held {
    info: Info,
    calls: Mutex<Calls>,
    changed: Condvar,
}

impl Model for Held {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        if texts.iter().any(|text| text.chars.contains(&LOCK)) {
            let mut calls = self.calls.lock().unwrap();
            calls.locked_characters += texts.iter().map(|text| text.len()).sum::<usize>();
            self.changed.notify_all();
            drop(self.changed.wait_while(calls, |calls| !calls.is_let_go));
            // The server closes a socket a moment before it stops the work, which must not be done by then.
            std::thread::sleep(Duration::from_millis(50));
        }
        let scores = Scores::of_stops([0.9, 0.0, 0.1, 0.0, 0.0, 0.0, 0.0, 0.0]);
        Ok(texts.iter().map(|text| vec![scores; text.len()]).collect())
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

impl Held {
    /// A server with two workers that is held up in a request of 2,500,000 characters, and the client of that.
    fn serve() -> (Arc<Self>, SocketAddr, TcpStream) {
        let (model, listener) = (Arc::new(Self::default()), TcpListener::bind("127.0.0.1:0").unwrap());
        let (address, punctuator) = (listener.local_addr().unwrap(), Punctuator::new(model.clone()));
        let limits =
            Limits { allowed_hosts: Vec::new(), max_request_mib: 8, patience: Duration::from_secs(600) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        std::thread::spawn(move || pool.install(|| run(listener, punctuator, &limits)));
        let client = send(address, "/v1/tag", &format!("{LOCK}{}\\n", "之".repeat(999)).repeat(2500));
        drop(model.changed.wait_while(model.calls.lock().unwrap(), |calls| calls.locked_characters == 0));
        (model, address, client)
    }

    fn let_go(&self) {
        self.calls.lock().unwrap().is_let_go = true;
        self.changed.notify_all();
    }
}

fn send(address: SocketAddr, path: &str, text: &str) -> TcpStream {
    let body = format!(r#"{{"text": "{text}", "lines": "paragraph"}}"#);
    let head = format!(
        "POST {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: {}",
        body.len()
    );
    let mut client = TcpStream::connect(address).unwrap();
    client.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    client
}

fn answer(mut client: TcpStream) -> String {
    let mut answer = String::new();
    client.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn other_requests_are_answered_while_a_large_one_runs() {
    let (_model, address, _large) = Held::serve();
    assert!(answer(send(address, "/v1/tag", "床前")).contains("床前。"));
    assert!(answer(send(address, "/v1/check", "床前。")).ends_with(r#"{"findings":[]}"#));
    assert!(answer(send(address, "/v1/tag", &"床前\\n".repeat(10_000))).contains("床前。"));
}

#[test]
fn work_stops_when_its_client_hangs_up() {
    let (model, address, large) = Held::serve();
    large.shutdown(Shutdown::Write).unwrap();
    assert_eq!(answer(large), "");
    model.let_go();
    // One as large gets its turn only when the first has ended.
    assert!(answer(send(address, "/v1/tag", &" ".repeat(7_500_000))).starts_with("HTTP/1.1 200"));
    assert!(model.calls.lock().unwrap().locked_characters < 1_000_000);
}
