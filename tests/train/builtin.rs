//! What the shipped model must get right.

use judou::punctuator::Punctuator;

fn punctuated(text: &str) -> String {
    Punctuator::builtin().unwrap().punctuate(text).unwrap()
}

#[test]
fn a_quatrain_is_punctuated() {
    assert_eq!(
        punctuated("床前明月光疑是地上霜舉頭望明月低頭思故鄉"),
        "床前明月光，疑是地上霜。舉頭望明月，低頭思故鄉。"
    );
}
