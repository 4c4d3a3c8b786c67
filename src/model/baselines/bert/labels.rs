//! What a token classifier's labels mean.

use crate::text::{Mark, Stop};

/// The stop that each label puts after its character.
///
/// Labels either name that stop (`，`, `B-,`, `PERIOD`), or give the character's place in its clause
/// (`B`, `M`, `E`, `S`), perhaps with the stop that ends the clause (`M-，`, `E-，`).
pub fn stops<'a>(labels: impl Iterator<Item = &'a String>) -> Vec<Option<Stop>> {
    let labels: Vec<String> = labels.map(|label| label.to_uppercase()).collect();
    let parts = || labels.iter().map(|label| label.split_once(['-', '_']).unwrap_or((label, "")));
    let ends_clause = |place: &str| matches!(place, "E" | "S");
    let by_place = parts().any(|(place, _)| ends_clause(place));
    let stop = |(first, rest): (&str, &str)| match (by_place, rest) {
        (true, _) if !ends_clause(first) => None,
        (true, "" | "SEG" | "SENT" | "SENTENCE" | "CLAUSE") => Some(Stop::Period),
        (true, _) => named(rest),
        (false, _) => named(rest).or_else(|| named(first)),
    };
    parts().map(stop).collect()
}

fn named(name: &str) -> Option<Stop> {
    Some(match name {
        "," | "COMMA" => Stop::Comma,
        "." | "PERIOD" => Stop::Period,
        "\\" => Stop::Enumeration,
        ";" | "SEMICOLON" => Stop::Semicolon,
        ":" | "COLON" => Stop::Colon,
        "?" | "QUESTION" => Stop::Question,
        "!" | "EXCLAMATION" => Stop::Exclamation,
        _ => name.chars().find_map(|c| match Mark::from_char(c)? {
            Mark::Stop(stop) => Some(stop),
            _ => None,
        })?,
    })
}
