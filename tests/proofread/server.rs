//! Whom the server answers, and how much it takes from them.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::{Client, judou};

#[test]
fn other_sites_and_foreign_names_are_refused() {
    let client = Client::with("--model fast --allow-host desk.test");
    for (headers, status) in [
        (&[("Host", "localhost:1")][..], 200),
        (&[("Host", "[::1]:1"), ("Origin", "http://[::1]:1")], 200),
        (&[("Host", "DESK.test:1")], 200),
        (&[("Origin", &client.address)], 200),
        // Behind a proxy that rewrites `Host`.
        (&[("Origin", "https://desk.test")], 200),
        (&[("Origin", "https://desk.test.other.test")], 403),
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
    let client = Client::with("--model fast --max-request 1");
    let padded = |length: usize| format!("{{\"text\":\"\"}}{}", " ".repeat(length - 11));
    assert_eq!(client.send("/v1/tag", &[], padded(1 << 20)).0, 200);
    let unannounced = ureq::SendBody::from_owned_reader(std::io::Cursor::new(padded(20 << 20)));
    for (status, answer) in [
        client.send("/v1/tag", &[], padded((1 << 20) + 1)),
        client.send("/v1/check", &[], padded(20 << 20)),
        client.send("/v1/tag", &[], unannounced),
    ] {
        assert!(status == 413 && answer["error"].as_str().unwrap().contains("1 MiB"), "{answer}");
    }
}

#[test]
fn a_client_that_stalls_is_hung_up_on() {
    let client = Client::with("--model fast --timeout 1");
    let head = "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n";
    let stalled = ["", &head[..30], head].map(|sent| {
        let mut connection = TcpStream::connect(client.address.trim_start_matches("http://")).unwrap();
        connection.write_all(sent.as_bytes()).unwrap();
        connection
    });
    let [silent, _, without_body] = stalled.map(|mut connection| {
        let mut answer = String::new();
        connection.read_to_string(&mut answer).unwrap();
        answer
    });
    assert!(silent.is_empty() && without_body.starts_with("HTTP/1.1 408"), "{without_body}");
}

#[test]
fn a_port_that_is_taken_gets_advice() {
    let client = Client::plain();
    let port = client.address.rsplit(':').next().unwrap();
    let (status, _, messages) = judou(&format!("serve --model fast --port {port}"), "");
    assert!(status == 2 && messages.contains("--port"), "{messages}");
}
