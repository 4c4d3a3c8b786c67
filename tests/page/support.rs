//! The page's calls to its engine, made as the page makes them.
#![allow(dead_code, reason = "each suite uses its own share")]

use judou::Punctuator;
use judou::proofread::editor::{Refusal, call};
use judou::punctuator::Settings;
use serde_json::{Map, Value, json};

/// A file, and how the page has been told to read it.
pub struct Page<'a> {
    pub punctuator: &'a Punctuator,
    pub name: &'a str,
    pub file: &'a [u8],
    pub settings: &'a Settings,
}

impl Page<'_> {
    fn with_file(&self, name: &str, request: Value) -> Result<Vec<u8>, Refusal> {
        let heading = json!({"name": self.name, "settings": self.settings, "request": request});
        call(self.punctuator, name, &[format!("{heading}\n").as_bytes(), self.file].concat())
    }

    pub fn open(&self) -> Result<Value, Refusal> {
        Ok(serde_json::from_slice(&self.with_file("open", Value::Null)?).unwrap())
    }

    /// The marks and doubts of one section.
    pub fn mark(&self, section: &Value, close: bool) -> Result<Value, Refusal> {
        let settings = Settings { words: Vec::new(), ..self.settings.clone() };
        let request = json!({"settings": settings, "close": close, "sections": [section]});
        let answer = call(self.punctuator, "mark", request.to_string().as_bytes())?;
        Ok(serde_json::from_slice::<Value>(&answer).unwrap()[0].take())
    }

    pub fn save(&self, request: Value) -> Result<Vec<u8>, Refusal> {
        self.with_file("save", request)
    }
}

/// What the page gives for a file that is opened and then downloaded. `name` is empty for pasted text.
pub fn through_page(punctuator: &Punctuator, name: &str, file: &[u8], settings: &Settings) -> Vec<u8> {
    let page = Page { punctuator, name, file, settings };
    let mut changes = Map::new();
    for passage in page.open().unwrap()["passages"].as_array().unwrap() {
        let mut offsets = passage["offsets"].as_array().unwrap().iter();
        for section in passage["sections"].as_array().unwrap() {
            let proof = page.mark(section, false).unwrap();
            let marks = |gap: usize| proof["marks"][gap.to_string()].as_str().unwrap_or_default();
            let [first, after] = [0, 1].map(|end| section["context"][end].as_u64().unwrap() as usize);
            for at in first..section["chars"].as_str().unwrap().chars().count() - after {
                let change = change(marks(at), marks(at + 1));
                changes.insert(offsets.next().unwrap().to_string(), change);
            }
        }
    }
    page.save(json!({ "changes": changes })).unwrap()
}

/// The change that puts a character between two gaps with these marks.
pub fn change(before: &str, after: &str) -> Value {
    let opens = |glyph: char| "「『“‘《〈".contains(glyph);
    json!({"opening": before.replace(|glyph| !opens(glyph), ""), "closing": after.replace(opens, "")})
}
