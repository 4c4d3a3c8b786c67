//! A model that knows a few lines by heart, and a client for a server on loopback.
#![allow(dead_code, reason = "each suite uses its own share")]

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::{Arc, Condvar, Mutex};

use judou::model::{Closing, Error, Info, Model, Scores};
use judou::serve::{self, Settings};
use judou::text::{Gap, Marks, Stop, Text};
use serde_json::Value;

pub const POEM: &str = "床前明月光，疑是地上霜。舉頭望明月，低頭思故鄉。";
pub const PROSE: &str = "客問曰：「山中何有？」對以《白雲》。童子收書入室，閉戶而坐。";
/// The model waits at a text with this character until it is let go.
pub const LOCK: char = '鎖';

pub fn bare(line: &str) -> String {
    Text::parse(line).chars.into_iter().collect()
}

#[derive(Default)]
pub struct Calls {
    pub waiting: usize,
    pub is_let_go: bool,
}

/// Knows the marks between each two neighbouring characters of [`POEM`] and [`PROSE`]. Like a trained
/// model, it believes whatever it is shown, so it can only fault a gap that is hidden from it.
pub struct ByHeart {
    marks: HashMap<(char, Option<char>), Marks>,
    info: Info,
    pub calls: Mutex<Calls>,
    pub changed: Condvar,
}

impl ByHeart {
    pub fn new() -> Arc<Self> {
        let mut marks = HashMap::new();
        for text in [POEM, PROSE].map(Text::parse) {
            marks.extend(
                (0..text.len()).map(|i| ((text.chars[i], text.chars.get(i + 1).copied()), text.marks[i])),
            );
        }
        Arc::new(Self { marks, info: Info::default(), calls: Mutex::default(), changed: Condvar::new() })
    }

    fn scores(&self, text: &Text, i: usize) -> Scores {
        let known = |next| self.marks.get(&(text.chars[i], next)).copied();
        let marks = known(text.chars.get(i + 1).copied()).or(known(None)).unwrap_or_default();
        let is_shown = text.gaps[i] == Gap::Settled || text.marks[i].stop.is_some();
        let stop = if is_shown { text.marks[i].stop } else { marks.stop };
        // It has doubts about quotation marks, so a pinned one can call up a partner.
        let likely = |is_so: bool| if is_so { 0.99 } else { 1e-4 };
        let mut closing = Closing::ALL.map(|closing| likely(closing == Closing::of(marks)));
        closing[Closing::AfterStop as usize] += if text.chars[i] == '坐' { 0.1 } else { 0.0 };
        Scores {
            stop: std::array::from_fn(|class| if class == Stop::class(stop) { 1.0 } else { 1e-5 }),
            closing,
            open_quote: likely(marks.open_quotes > 0),
            open_title: likely(marks.open_title),
            close_title: likely(marks.close_title),
        }
    }
}

impl Model for ByHeart {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let mut calls = self.calls.lock().unwrap();
        if texts.iter().any(|text| text.chars.contains(&LOCK)) {
            calls.waiting += 1;
            self.changed.notify_all();
            calls = self.changed.wait_while(calls, |calls| !calls.is_let_go).unwrap();
        }
        drop(calls);
        Ok(texts.iter().map(|text| (0..text.len()).map(|i| self.scores(text, i)).collect()).collect())
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

pub struct Client {
    pub address: String,
    pub agent: ureq::Agent,
}

impl Client {
    pub fn new(address: String) -> Self {
        Self {
            address,
            agent: ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into(),
        }
    }

    /// Starts a server that lasts as long as the tests.
    pub fn of(model: Arc<ByHeart>, settings: Settings) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let client = Self::new(format!("http://{}", listener.local_addr().unwrap()));
        std::thread::spawn(move || serve::run(listener, model, settings).unwrap());
        client
    }

    pub fn plain() -> Self {
        Self::of(ByHeart::new(), Settings::default())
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
