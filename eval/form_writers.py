"""The same paragraphs as a file of each form, with as much markup as real ones have."""

import io
import zipfile

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
CHAPTER = 50


def cut(text: str, width: int) -> list[str]:
    return [text[start : start + width] for start in range(0, len(text), width)]


def kanripo(paragraphs: list[str]) -> str:
    """Columns of 21 characters, a hanging indent, and a page break every eight columns."""
    rows = ["# -*- mode: mandoku-view; -*-", "#+PROPERTY: JUAN 卷一"]
    columns = (c for p in paragraphs for c in [p[:21], *("　" + rest for rest in cut(p[21:], 20))])
    for number, column in enumerate(columns):
        if number % 8 == 0:
            rows.append(f"<pb:KR0a0001_WYG_001-{number // 8 + 1}a>¶")
        rows.append(f"{column}¶")
    return "\n".join(rows)


def cbeta(paragraphs: list[str]) -> str:
    columns = ((number, column) for p in paragraphs for number, column in enumerate(cut(p, 17)))
    return "\n".join(f"X99n9999_p0001a01{'_##' if number else 'P##'}{column}" for number, column in columns)


def tei(paragraphs: list[str]) -> str:
    body = "\n".join("<p>" + '\n<lb n="1"/>'.join(cut(p, 17)) + "</p>" for p in paragraphs)
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>{body}</body></text></TEI>'


def with_names(paragraph: str, name: str) -> str:
    """Two characters in every twenty take the place of the § in `name`."""
    return "".join(part[:2] + name.replace("§", part[2:4]) + part[4:] for part in cut(paragraph, 20))


def html(paragraphs: list[str]) -> str:
    body = "\n".join(f"<p>{with_names(p, '<a href=#n>§</a>')}</p>" for p in paragraphs)
    return f"<!DOCTYPE html><html><head><title>卷一</title></head><body>{body}</body></html>"


def wikitext(paragraphs: list[str]) -> str:
    return "== 卷一 ==\n" + "\n\n".join(with_names(p, "{{專|§}}") for p in paragraphs)


def packed(parts: dict[str, str]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(paragraphs: list[str]) -> bytes:
    run = '<w:r><w:rPr><w:rFonts w:hint="eastAsia"/><w:sz w:val="24"/></w:rPr><w:t>{}</w:t></w:r>'
    body = "".join(f"<w:p>{''.join(map(run.format, cut(p, 7)))}</w:p>" for p in paragraphs)
    return packed({"word/document.xml": f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'})


def epub(paragraphs: list[str]) -> bytes:
    pages = {f"{at}.xhtml": html(paragraphs[at : at + CHAPTER]) for at in range(0, len(paragraphs), CHAPTER)}
    items = "".join(f'<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>' for name in pages)
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    return packed(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **pages,
        }
    )
