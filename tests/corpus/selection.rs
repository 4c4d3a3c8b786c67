use super::*;

fn shelf() -> Tree {
    Tree::new()
        .with("early/fables.txt", FABLE)
        .with("late/notes.txt", prose(1, 1))
        .with("late/poems.json", dump(&[POEM]))
}

#[test]
fn weights_of_genres_and_names_multiply() {
    let loaded = shelf().load_with("weights = { shi = 3, late = 0.5, texts = 2 }", &[]);
    let weights = [POEM, FABLE].map(|text| loaded.find(text).weight);
    assert_eq!(weights, [3.0, 2.0]);
}

#[test]
fn skip_and_only_choose_files_by_name() {
    let loaded = shelf().load_with("only = ['late']\nskip = ['notes', 'misspelt']", &[]);
    assert_eq!(loaded.texts(), [POEM]);
    assert_eq!(loaded.says("from the configuration:"), Some("misspelt"));
}

#[test]
fn since_keeps_books_of_that_period_and_later() {
    let table = Tree::new().with("periods.tsv", "name\tperiod\nearly\tpre-qin\npoems\ttang\n");
    let options = format!("since = 'tang'\nperiods = '{}'", table.path("periods.tsv"));
    assert_eq!(shelf().load_with(&options, &[]).texts(), [POEM]);
}

#[test]
fn the_built_in_table_of_periods_is_found_from_any_folder() {
    let tree = Tree::new().with("shi-ji/1.txt", FABLE).with("全唐诗/1.json", dump(&[POEM]));
    assert_eq!(tree.load_with("since = 'tang'", &[]).texts(), [POEM]);
}

#[test]
fn bad_options_are_named() {
    for (toml, cause) in [
        ("test = 1.5", "shares"),
        ("weights = { ci = -1 }", "ci"),
        ("since = 'tudor'", "tudor"),
        ("wieghts = {}", "wieghts"),
    ] {
        let error = load(&sample(), toml, &[]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
