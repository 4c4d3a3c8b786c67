//! The program's options, formats and pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::support::{PROSE, judou, tag, without_marks};

fn spawn(args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judou"));
    command.arg("tag").args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn a_poem_gets_its_marks_on_one_line_or_on_four() {
    let run = judou().args(["--text", "床前明月光疑是地上霜舉頭望明月低頭思故鄉"]).assert().success();
    run.stdout("床前明月光，疑是地上霜。舉頭望明月，低頭思故鄉。\n").stderr("");
    let output = tag(&[], "靜夜思\n李白\n床前明月光\n疑是地上霜\n舉頭望明月\n低頭思故鄉\n");
    assert_eq!(output, "靜夜思\n李白\n床前明月光，\n疑是地上霜。\n舉頭望明月，\n低頭思故鄉。\n");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let input = PROSE.concat().repeat(80);
    assert!(tag(&["--threads", "1"], &*input) == tag(&["--threads", "5"], &*input));
}

#[test]
fn each_line_is_answered_as_it_comes() {
    let mut child = spawn(&["--lines", "paragraph"]);
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for line in
        ["\n", "客至\n", PROSE[0], "日暮客散\r\n"].map(|line| format!("{}\n", line.trim_end_matches('\n')))
    {
        input.write_all(line.as_bytes()).unwrap();
        let mut answer = String::new();
        output.read_line(&mut answer).unwrap();
        assert_eq!(without_marks(&answer), line);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    for format in ["text", "jsonl", "csv", "html"] {
        let mut child = spawn(&["--format", format]);
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(PROSE[0].as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_closed_standard_error_stops_nothing() {
    let mut child = spawn(&[]);
    drop(child.stderr.take());
    // This text earns a note.
    let circled = "學而時習之。不亦說乎。有朋自遠方來。不亦樂乎。";
    child.stdin.take().unwrap().write_all(circled.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout == circled.as_bytes(), "{output:?}");
}

#[test]
fn csv_lists_each_mark_and_holds_no_formula() {
    let input = "=A1 江上秋風起孤舟客未歸\n\n@江上秋風起孤舟客未歸也-1+1\n";
    let listing = tag(&["--format", "csv"], input);
    assert!(listing.starts_with('\u{feff}'), "Excel needs the byte-order mark");
    let mut rows = csv::Reader::from_reader(listing.as_bytes());
    assert_eq!(
        rows.headers().unwrap().iter().take(5).collect::<Vec<_>>(),
        ["file", "line", "byte", "char", "mark"]
    );
    let rows: Vec<_> = rows.records().map(Result::unwrap).collect();
    let mut text = input.to_owned();
    rows.iter().rev().for_each(|row| text.insert_str(row[2].parse().unwrap(), &row[4]));
    assert_eq!(text, tag(&[], input));
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '@', '-', '+'])));
    assert!(listing.contains("'@江上"), "{listing}");
}

#[test]
fn html_shows_the_text_as_text() {
    let page = tag(&["--format", "html"], format!("{}<script>alert(1)</script>&amp;", PROSE[0]));
    assert!(page.contains("&lt;script&gt;") && page.contains("&amp;amp;") && !page.contains("<script"));
    assert!(page.contains("<ins class=\"sure\"") && page.contains("<ins class=\"unsure\""));
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    assert!(tag(&["--help"], "").contains("Examples:"));
    let script = Command::new(env!("CARGO_BIN_EXE_judou")).args(["completions", "bash"]).output().unwrap();
    assert!(String::from_utf8(script.stdout).unwrap().contains("--encoding"));
}
