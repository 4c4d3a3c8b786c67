//! `/v1`, its guards and its lanes.

use std::thread;

use judou::serve::Settings;
use serde_json::json;

use crate::support::{ByHeart, Client, LOCK, POEM, PROSE, bare};

#[test]
fn tag_takes_the_options_of_the_command_line() {
    let client = Client::plain();
    let answer = client.ask("/v1/tag", json!({"text": bare(PROSE)}));
    assert_eq!(answer["text"], PROSE);
    assert_eq!((&answer["marks"][0]["mark"], &answer["marks"][0]["byte"]), (&json!("："), &json!(9)));
    let answer = client.ask("/v1/tag", json!({"text": bare(POEM), "marks": "breaks"}));
    assert_eq!(answer["text"], POEM.replace('，', "。"));
    assert_eq!(client.ask("/v1/tag", json!({"text": ""})), json!({"text": "", "marks": []}));
}

#[test]
fn check_lists_findings() {
    let answer = Client::plain().ask("/v1/check", json!({"text": POEM.replace("光，", "，光")}));
    let [finding] = &answer["findings"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!((&finding["kind"], &finding["column"]), (&json!("misplaced"), &json!(5)));
}

#[test]
fn text_that_looks_like_html_comes_back_as_it_was() {
    let [start, end] = ["<script>alert(1)</script><img src=x>", "<b>"];
    let text = format!("{start}{}{end}", bare(POEM));
    let answer = Client::plain().ask("/v1/tag", json!({"text": text}));
    assert_eq!(bare(answer["text"].as_str().unwrap()), text);
    assert!(answer["text"].as_str().unwrap().contains("光，疑"));
}

#[test]
fn bad_requests_are_told_why() {
    let client = Client::plain();
    for (path, body, status, cause) in [
        ("/v1/tag", "床前", 400, "must be JSON"),
        ("/v1/tag", "{}", 400, "missing field `text`"),
        ("/v1/tag", r#"{"text": "", "mark": "stops"}"#, 400, "unknown field `mark`"),
        ("/v1/tag", r#"{"text": "<p>床前</q>", "form": "xml"}"#, 422, "malformed XML"),
        ("/v1/check", r#"{"text": "", "threshold": 50}"#, 400, "from 0 to 1"),
        ("/v2/tag", "", 404, "/v1/tag"),
        ("/v1/info", "", 405, "POST"),
    ] {
        let (got, answer) = client.send(path, &[], body);
        assert!(got == status && answer["error"].as_str().unwrap().contains(cause), "{body}: {got} {answer}");
    }
}

#[test]
fn other_sites_and_foreign_names_are_refused() {
    let client = Client::of(
        ByHeart::new(),
        Settings { allowed_hosts: vec!["desk.test".into()], ..Settings::default() },
    );
    for (headers, status) in [
        (&[("Host", "localhost:1")][..], 200),
        (&[("Host", "[::1]:1"), ("Origin", "http://[::1]:1")], 200),
        (&[("Host", "DESK.test:1")], 200),
        (&[("Origin", &client.address)], 200),
        (&[("Host", "other.test")], 403),
        (&[("Host", "localhost.other.test"), ("Origin", "http://localhost.other.test")], 403),
        (&[("Origin", "https://other.test")], 403),
        (&[("Origin", "http://127.0.0.1:1")], 403),
        (&[("Origin", "null")], 403),
    ] {
        assert_eq!(client.send("/v1/tag", headers, r#"{"text": ""}"#).0, status, "{headers:?}");
    }
    let page = client.agent.get(&client.address).call().unwrap();
    assert!(page.headers()["content-security-policy"].to_str().unwrap().contains("frame-ancestors 'none'"));
}

#[test]
fn a_request_past_the_limit_gets_an_answer_that_names_it() {
    let client = Client::of(ByHeart::new(), Settings { max_request_mib: 1, ..Settings::default() });
    let padded = |length: usize| format!("{{\"text\":\"\"}}{}", " ".repeat(length - 11));
    assert_eq!(client.send("/v1/tag", &[], padded(1 << 20)).0, 200);
    let unannounced = ureq::SendBody::from_owned_reader(std::io::Cursor::new(padded(20 << 20)));
    for (status, answer) in [
        client.send("/v1/tag", &[], padded((1 << 20) + 1)),
        client.send("/v1/check", &[], padded(20 << 20)),
        client.send("/page/open", &[], unannounced),
    ] {
        assert!(status == 413 && answer["error"].as_str().unwrap().contains("1 MiB"), "{answer}");
    }
}

#[test]
fn small_requests_are_answered_while_a_large_one_runs() {
    let model = ByHeart::new();
    let client = Client::of(model.clone(), Settings::default());
    thread::scope(|scope| {
        let text = format!("{LOCK}{}\n", bare(PROSE).repeat(10)).repeat(1000);
        let request = json!({ "text": text });
        let large = scope.spawn(|| client.ask("/v1/tag", request));
        drop(model.changed.wait_while(model.calls.lock().unwrap(), |calls| calls.waiting == 0));
        assert_eq!(client.ask("/v1/tag", json!({"text": bare(POEM)}))["text"], POEM);
        assert_eq!(client.ask("/v1/check", json!({"text": POEM}))["findings"], json!([]));
        assert!(!large.is_finished());
        model.calls.lock().unwrap().is_let_go = true;
        model.changed.notify_all();
    });
}

#[test]
fn many_clients_each_get_their_own_answer() {
    let client = Client::plain();
    let requests = |number: usize| {
        for round in 0..50 {
            let gold = [POEM, PROSE][round % 2].repeat(1 + number % 3);
            let (request, expected) = match number % 4 {
                0 => (json!({"text": "<p>", "form": "xml"}), json!(null)),
                1 => (json!({"text": bare(POEM), "marks": "breaks"}), json!(POEM.replace('，', "。"))),
                _ => (json!({"text": bare(&gold)}), json!(gold)),
            };
            assert_eq!(client.send("/v1/tag", &[], request.to_string()).1["text"], expected);
        }
    };
    thread::scope(|scope| (0..16).for_each(|number| drop(scope.spawn(move || requests(number)))));
}
