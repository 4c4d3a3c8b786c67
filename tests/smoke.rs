//! The first command of the README prints what the README says.

use assert_cmd::Command;

#[test]
fn a_poem_is_punctuated_with_no_options() {
    let poem = ["tag", "--text", "床前明月光疑是地上霜舉頭望明月低頭思故鄉"];
    let run = Command::new(env!("CARGO_BIN_EXE_judou")).args(poem).assert().success();
    run.stdout("床前明月光，疑是地上霜。舉頭望明月，低頭思故鄉。\n");
}
