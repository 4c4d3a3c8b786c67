//! The syntax of each form. A new form is a file here, a line in [`syntax`] and a variant of [`Form`].

mod csv;
mod docx;
mod epub;
mod events;
mod html;
mod hypertext;
mod json;
mod kanripo;
mod markdown;
mod syntax;
mod wiki;
mod xml;

use super::form::Form;
use super::options::ReadOptions;
pub use epub::EPUB_CONTAINER;
pub use events::is_well_formed;
pub use html::{is_html_fragment, is_html_page};
pub use syntax::Syntax;
pub use wiki::begins_with_wiki_tag;

pub fn syntax<'a>(form: Form, options: &'a ReadOptions) -> Box<dyn Syntax + 'a> {
    match form {
        Form::Plain | Form::Wiki => Box::new(wiki::Wikitext::new(form == Form::Wiki, options.lines)),
        Form::Kanripo => Box::new(kanripo::Kanripo),
        Form::Markdown => Box::new(markdown::Markdown),
        Form::Html => Box::new(html::Html),
        Form::Xml => Box::new(xml::Xml),
        Form::Json | Form::Jsonl => Box::new(json::Json::new(form, options.field.as_deref())),
        Form::Csv | Form::Tsv => Box::new(csv::Table { form, field: options.field.as_deref() }),
        Form::Docx => Box::new(docx::Docx),
        Form::Epub => Box::new(epub::Epub),
    }
}
