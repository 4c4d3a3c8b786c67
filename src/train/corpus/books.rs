//! Finding the books in a tree of files.
//!
//! A book is a folder of chapters, or a file on a shelf. A chapter is a file, a folder with one file,
//! or a numbered volume. A shelf is a folder of many books, or of files that are named like books.

use std::collections::BTreeMap;
use std::path::Path;

use crate::document::FoundFile;
use crate::text::Fold;

/// The fewest folders that make a shelf. Fewer may be the sections of a library.
const SHELF: usize = 10;
/// Few chapters are this long, in bytes.
const LONG_FILE: u64 = 60_000;
/// The characters that most titles of books end in.
const TITLE_ENDINGS: &str = "经录记集志书论编话谱注史略考说法仪诀子语谈笔钞抄稿鉴典要解义传";
const CHAPTER_ENDINGS: [&str; 6] = ["篇", "章", "回", "本纪", "列传", "世家"];

/// A folder, or a file if it has no children.
#[derive(Default)]
struct Node {
    children: BTreeMap<String, Node>,
    /// The files at and below this place, as indexes.
    files: Vec<usize>,
    bytes: u64,
}

impl Node {
    fn is_file(&self) -> bool {
        self.children.is_empty()
    }

    fn count(&self, test: impl Fn(&str, &Self) -> bool) -> usize {
        self.children.iter().filter(|(name, child)| test(name, child)).count()
    }

    fn mostly(&self, test: impl Fn(&str, &Self) -> bool) -> bool {
        2 * self.count(test) > self.children.len()
    }

    /// Whether this folder, which is called `own`, has several files that are not named as its chapters.
    fn has_named_files(&self, own: &str) -> bool {
        let is_named = |name: &str, child: &Self| child.is_file() && !is_chapter_of(own, name);
        self.count(is_named) > 1 && self.mostly(is_named)
    }

    fn has_a_file_for_each_book(&self, own: &str) -> bool {
        let is_book = |name: &str, child: &Self| is_title(name) || child.bytes >= LONG_FILE;
        self.has_named_files(own) && 3 * self.count(is_book) > self.children.len()
    }

    fn is_book(&self, own: &str) -> bool {
        let is_chapter = |name: &str, child: &Self| child.files.len() == 1 || is_numbered(name);
        let has_own_books = self.count(|name, child| child.files.len() > 2 && !is_numbered(name)) > 0;
        self.mostly(is_chapter) && !has_own_books && !self.has_a_file_for_each_book(own)
    }
}

/// Names each file's book.
struct Librarian<'a> {
    shelves: &'a [String],
    books: Vec<String>,
}

impl Librarian<'_> {
    fn bind(&mut self, node: &Node, path: &str) {
        node.files.iter().for_each(|&file| self.books[file] = path.to_owned());
    }

    /// `path` leads from the source's own name to `node`.
    fn visit(&mut self, node: &Node, path: &str) {
        let own = path.rsplit('/').next().unwrap_or_default();
        let is_named_shelf = path.split('/').any(|part| self.shelves.iter().any(|shelf| shelf == part));
        // In a folder given by itself, to take chapters for books costs nothing: either way files are held out.
        let is_given_shelf = own == path && node.has_named_files(own);
        let holds_shelf = || self.shelves.iter().any(|shelf| node.children.contains_key(shelf));
        if node.is_file() || (node.is_book(own) && !is_named_shelf && !is_given_shelf && !holds_shelf()) {
            return self.bind(node, path);
        }
        let holds_books = !is_named_shelf
            && !holds_shelf()
            && node.children.len() >= SHELF
            && node.mostly(|name, child| child.is_book(name));
        for (name, child) in &node.children {
            let path = format!("{path}/{}", if child.is_file() { stem(name) } else { name });
            if holds_books { self.bind(child, &path) } else { self.visit(child, &path) }
        }
    }
}

fn stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

fn folded(name: &str) -> String {
    stem(name).chars().map(|c| Fold::standard().apply(c)).collect()
}

fn is_numbered(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '卷' | '第'))
}

fn is_chapter_of(book: &str, name: &str) -> bool {
    let title = folded(name);
    is_numbered(name)
        || name.starts_with(book)
        || title.contains(['卷', '第'])
        || title.split(['.', '-', '_', ' ']).skip(1).any(|part| part.parse::<u32>().is_ok())
        || CHAPTER_ENDINGS.iter().any(|ending| title.ends_with(ending))
}

fn is_title(name: &str) -> bool {
    // An author or an edition may follow the title.
    let name = folded(name);
    name.split(['（', '(', '-']).next().is_some_and(|title| title.ends_with(|c| TITLE_ENDINGS.contains(c)))
}

/// The name of each file's book: `root`, then the path from there to the book.
/// Below a folder named in `shelves`, every file is a book.
pub fn name_books(root: &str, files: &[FoundFile], shelves: &[String]) -> Vec<String> {
    let mut top = Node::default();
    for (index, file) in files.iter().enumerate() {
        top.files.push(index);
        let leaf = file.relative.iter().fold(&mut top, |folder, part| {
            let child = folder.children.entry(part.to_string_lossy().into_owned()).or_default();
            child.files.push(index);
            child
        });
        leaf.bytes = file.bytes;
    }
    let mut librarian = Librarian { shelves, books: vec![String::new(); files.len()] };
    librarian.visit(&top, root);
    librarian.books
}
