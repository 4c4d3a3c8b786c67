//! Finding the books in a tree of files.
//!
//! A book is a folder of chapters. A chapter is a file, a folder with one file, or a numbered volume.
//! A folder that holds mostly books is a shelf, and all else on a shelf is a book too, however it is divided.

use std::collections::BTreeMap;
use std::path::Path;

/// The fewest entries that make a shelf. Fewer may be the sections of a library.
const SHELF: usize = 10;

#[derive(Default)]
struct Folder {
    children: BTreeMap<String, Folder>,
    /// The files at and below this place, as indexes.
    files: Vec<usize>,
}

impl Folder {
    fn mostly(&self, test: impl Fn(&str, &Self) -> bool) -> bool {
        2 * self.children.iter().filter(|(name, child)| test(name, child)).count() > self.children.len()
    }

    fn is_book(&self) -> bool {
        let is_chapter = |name: &str, child: &Self| child.files.len() == 1 || is_numbered(name);
        let has_own_books =
            self.children.iter().any(|(name, child)| child.files.len() > 2 && !is_numbered(name));
        self.mostly(is_chapter) && !has_own_books
    }

    fn assign(&self, name: &str, is_on_shelf: bool, books: &mut [String]) {
        if is_on_shelf || self.children.is_empty() || self.is_book() {
            return self.files.iter().for_each(|&file| books[file] = name.to_owned());
        }
        let is_shelf = self.children.len() >= SHELF && self.mostly(|_, child| child.is_book());
        for (child_name, child) in &self.children {
            child.assign(&format!("{name}/{child_name}"), is_shelf, books);
        }
    }
}

fn is_numbered(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '卷' | '第'))
}

/// The name of each file's book: `root`, then the path from there to the book.
pub fn name_books<'a>(root: &str, relative_paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let mut top = Folder::default();
    for (file, path) in relative_paths.enumerate() {
        top.files.push(file);
        path.iter().fold(&mut top, |folder, part| {
            let child = folder.children.entry(part.to_string_lossy().into_owned()).or_default();
            child.files.push(file);
            child
        });
    }
    let mut books = vec![String::new(); top.files.len()];
    top.assign(root, false, &mut books);
    books
}
