//! The calls under `/v1`.

use std::thread;

use serde_json::{Value, json};

use crate::support::{Client, POEM, PROSE, bare, judou, judou_in};

#[test]
fn tag_answers_with_the_record_of_the_command_line() {
    let client = Client::with("");
    let record: Value = serde_json::from_str(&judou("tag --format jsonl", &bare(PROSE)).1).unwrap();
    assert_eq!(client.ask("/v1/tag", json!({"text": bare(PROSE)})), record);
    assert_eq!(client.ask("/v1/tag", json!({"text": ""})), json!({"text": "", "marks": []}));
    let large = format!("卷一\n{}\n{}\n", bare(POEM), bare(PROSE).repeat(700));
    let answer = client.ask("/v1/tag", json!({"text": large, "model": "fast"}));
    assert_eq!(answer["text"], judou("tag --model fast", &large).1);
}

#[test]
fn every_option_works_as_at_the_command_line() {
    let (client, folder) = (Client::plain(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("words.txt"), "光疑\n").unwrap();
    let text = format!("{}\n{}\n白日依山盡。黃河入。海流。\n", bare(POEM), bare(PROSE));
    let usual = client.ask("/v1/tag", json!({"text": text}));
    for (flags, mut request) in [
        ("--marks breaks", json!({"marks": "breaks"})),
        ("--existing pauses", json!({"existing": "pauses"})),
        ("--existing drop", json!({"existing": "drop"})),
        ("--quotes curly", json!({"quotes": "curly"})),
        ("--never ？：", json!({"never": "？："})),
        ("--words words.txt", json!({"words": ["光疑"]})),
        ("--lines wrapped", json!({"lines": "wrapped"})),
    ] {
        request["text"] = json!(text);
        let answer = client.ask("/v1/tag", request);
        assert_eq!(answer["text"], judou_in(folder.path(), &format!("tag --model fast {flags}"), &text).1);
        assert_ne!(answer, usual, "{flags}");
    }
    let best = client.ask("/v1/tag", json!({"text": bare(PROSE), "model": "best"}));
    assert_eq!(best, serde_json::from_str::<Value>(&judou("tag --format jsonl", &bare(PROSE)).1).unwrap());
}

#[test]
fn sentences_are_those_of_the_command_line() {
    let answer = Client::plain().ask("/v1/sentences", json!({"text": bare(PROSE), "quotes": "curly"}));
    let printed = judou("tag --model fast --quotes curly --format sentences", &bare(PROSE)).1;
    assert!(printed.lines().count() > 1);
    assert_eq!(answer, json!({"sentences": printed.lines().collect::<Vec<_>>()}));
}

#[test]
fn a_string_is_plain_text_unless_a_form_is_named() {
    let client = Client::plain();
    let text = format!("[\"學而\"]{}", bare(POEM));
    assert!(client.ask("/v1/tag", json!({"text": text}))["text"].as_str().unwrap().contains("霜。舉"));
    let [bare, marked] = [&bare(POEM), POEM].map(|poem| json!({"題": "靜夜思", "詩": poem}).to_string());
    assert_eq!(client.ask("/v1/tag", json!({"text": bare, "form": "json", "field": "詩"}))["text"], marked);
}

#[test]
fn check_lists_fixes_and_compares() {
    let (client, faulty) = (Client::plain(), POEM.replace("光，", "，光"));
    let answer = client.ask("/v1/check", json!({"text": faulty}));
    let [finding] = &answer["findings"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!((&finding["kind"], &finding["column"]), (&json!("misplaced"), &json!(5)));
    assert_eq!(client.ask("/v1/check", json!({"text": faulty, "fix": true}))["text"], POEM);
    let answer = client.ask("/v1/check", json!({"text": faulty, "against": POEM}));
    assert_eq!((&answer["shared"], &answer["differences"][0]["prefers"]), (&json!(20), &json!("other")));
    let answer = client.ask("/v1/check", json!({"text": POEM.replace("鄉。", "鄉！"), "never": "！"}));
    assert_eq!(answer["findings"][0]["kind"], "style");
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
        ("/v1/tag", r#"{"text": "", "model": "runs/mine"}"#, 400, "`best`"),
        ("/v1/tag", r#"{"text": "", "never": "之"}"#, 400, "`never`"),
        ("/v1/check", r#"{"text": "{\"正文\": \"床前。\"}", "form": "json"}"#, 422, "正文"),
        ("/v1/check", r#"{"text": "床前。", "against": "白日。"}"#, 422, "nothing in common"),
        ("/v1/check", r#"{"text": "", "against": "", "fix": true}"#, 400, "cannot go together"),
        ("/v2/tag", "", 404, "/v1/tag"),
        ("/v1/info", "", 405, "POST"),
    ] {
        let (got, answer) = client.send(path, &[], body);
        assert!(got == status && answer["error"].as_str().unwrap().contains(cause), "{body}: {got} {answer}");
    }
}

#[test]
fn many_clients_each_get_their_own_answer() {
    let client = Client::plain();
    let requests = [
        json!({"text": "<p>", "form": "xml"}),
        json!({"text": format!("<p>{}</p>", bare(POEM)), "form": "xml"}),
        json!({"text": bare(POEM), "marks": "breaks"}),
        json!({"text": bare(POEM)}),
        json!({"text": bare(PROSE)}),
    ];
    let send = |number: usize| client.send("/v1/tag", &[], requests[number % requests.len()].to_string());
    let alone: Vec<_> = (0..requests.len()).map(send).collect();
    let ask = |first: usize| (first..first + 25).for_each(|at| assert_eq!(send(at), alone[at % alone.len()]));
    thread::scope(|scope| (0..16).for_each(|first| drop(scope.spawn(move || ask(first)))));
}
