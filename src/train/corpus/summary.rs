//! What was kept, what was dropped, and why.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Corpus, Genre, Split};

/// Why a passage is not in the corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Empty,
    Unpunctuated,
    HalfPunctuated,
    Unfinished,
    SpiltTitle,
    Illegible,
    Modern,
    Excluded,
    SourceOfExcluded,
    Repeated,
    NearHeldOut,
}

impl Reason {
    fn describe(self) -> &'static str {
        match self {
            Self::Empty => "no text, or only a scrap",
            Self::Unpunctuated => "heading or unpunctuated",
            Self::HalfPunctuated => "half or badly punctuated",
            Self::Unfinished => "breaks off",
            Self::SpiltTitle => "verse spilt into the title",
            Self::Illegible => "too much that is not Chinese",
            Self::Modern => "modern Chinese",
            Self::Excluded => "near an excluded text",
            Self::SourceOfExcluded => "its book holds excluded text",
            Self::Repeated => "near-duplicate",
            Self::NearHeldOut => "quotes a held-out text",
        }
    }
}

/// An amount of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    pub passages: usize,
    pub characters: usize,
}

impl Amount {
    pub(super) fn add(&mut self, characters: usize) {
        self.passages += 1;
        self.characters += characters;
    }
}

/// An account of one [`load`](super::load), printable as a table.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub files: usize,
    /// Files left out by `skip`, `only` or `since`.
    pub files_skipped: usize,
    /// Why each unreadable file in a folder was passed over.
    pub unreadable: Vec<String>,
    /// Names in the options that match no file.
    pub unmatched: Vec<String>,
    pub kept: BTreeMap<(Genre, Split), Amount>,
    pub dropped: BTreeMap<Reason, Amount>,
    /// The prose books that are in the development split as a whole.
    pub development_books: Vec<String>,
    /// The books that the excluded texts were taken from.
    pub excluded_books: Vec<String>,
    /// The books that the judge weighed down.
    pub careless_books: Vec<String>,
}

impl Summary {
    pub(super) fn drop(&mut self, reason: Reason, characters: usize) {
        self.dropped.entry(reason).or_default().add(characters);
    }

    pub(super) fn count_kept(&mut self, corpus: &Corpus) {
        let mut books: BTreeMap<&str, BTreeSet<Split>> = BTreeMap::new();
        for entry in &corpus.passages {
            let book = &corpus.books[entry.book];
            self.kept.entry((book.genre, entry.split)).or_default().add(entry.range.len());
            if book.genre == Genre::Prose {
                books.entry(&book.name).or_default().insert(entry.split);
            }
        }
        books.retain(|_, splits| splits.iter().eq(&[Split::Development]));
        self.development_books = books.into_keys().map(String::from).collect();
    }

    /// One line on where the text went.
    pub(super) fn in_brief(&self) -> String {
        let files = [("files read", self.files), ("files left out as asked", self.files_skipped)];
        let dropped = self.dropped.iter().map(|(reason, amount)| (reason.describe(), amount.passages));
        let counts =
            files.into_iter().chain(dropped).filter(|&(what, count)| count > 0 || what == files[0].0);
        let counts = counts.map(|(what, count)| format!("{what}: {count}"));
        counts.chain(self.unreadable.first().cloned()).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Read {} file{}", self.files, if self.files == 1 { "" } else { "s" })?;
        if self.files_skipped > 0 {
            write!(f, " and left out {} as asked", self.files_skipped)?;
        }
        write!(f, "\n{:40}{:>10}{:>12}", "", "passages", "characters")?;
        let kept =
            self.kept.iter().map(|((genre, split), amount)| ("kept", format!("{genre}, {split}"), amount));
        let dropped =
            self.dropped.iter().map(|(reason, amount)| ("dropped", reason.describe().into(), amount));
        for (verb, what, Amount { passages, characters }) in kept.chain(dropped) {
            write!(f, "\n{verb:9}{what:31}{passages:>10}{characters:>12}")?;
        }
        let lists = [
            ("Development books", &self.development_books),
            ("Left out whole, as the source of excluded text", &self.excluded_books),
            ("Weighed down, as carelessly punctuated", &self.careless_books),
        ];
        for (what, books) in lists.into_iter().filter(|(_, books)| !books.is_empty()) {
            let names: Vec<_> = books.iter().filter_map(|name| name.rsplit('/').next()).collect();
            write!(f, "\n{what}: {}", names.join(", "))?;
        }
        if !self.unmatched.is_empty() {
            write!(f, "\nNo file has these names from the configuration: {}", self.unmatched.join(", "))?;
        }
        self.unreadable.iter().try_for_each(|cause| write!(f, "\nPassed over {cause}"))
    }
}
