//! The text in a text area, or in a rich-text or code editor.

use std::collections::BTreeSet;

use crate::page::{Field, NodeRef};

pub fn is_same(content: &str, wanted: &str, node: NodeRef) -> bool {
    if is_text_area(node) {
        return content == wanted.replace("\r\n", "\n");
    }
    lines(content, wanted.contains('\t')) == lines(wanted, wanted.contains('\t'))
}

/// Each line's indentation and words. With tabs, which may be drawn as any number of spaces, the indentation's rank.
fn lines(text: &str, has_tabs: bool) -> Vec<(usize, String)> {
    let text = text.replace(['\u{200b}', '\u{feff}'], "");
    let filled = text.trim().lines().filter(|line| !line.trim().is_empty());
    let depth = |line: &str| line.chars().take_while(|letter| letter.is_whitespace()).count();
    let depths: BTreeSet<usize> = filled.clone().map(depth).collect();
    let indentation = |line: &str| if has_tabs { depths.range(..depth(line)).count() } else { depth(line) };
    filled.map(|line| (indentation(line), line.split_whitespace().collect::<Vec<_>>().join(" "))).collect()
}

/// Not the tiny one in which some code editors take their keys, while they draw the document beside it.
pub fn is_text_area(node: NodeRef) -> bool {
    node.tag == "textarea" && node.is_visible() && node.rect.width > 24.0
}

pub fn content(field: &Field) -> String {
    match &field.members[..] {
        [] => content_of(field.node),
        blocks => blocks.iter().map(|block| content_of(*block)).collect(),
    }
}

fn content_of(node: NodeRef) -> String {
    if is_text_area(node) {
        return node.held_text();
    }
    let page = if node.editable { node } else { node.ancestors().find(|up| up.rect.width > 80.0).unwrap_or(node) };
    let is_decoration = |part: NodeRef| {
        // Placeholders and line numbers.
        let is_number_column = !node.editable
            && part.rect.width < 80.0
            && part.rect.x - page.rect.x < 4.0
            && !part.style.inline
            && part.folded().chars().all(|letter| letter.is_ascii_digit() || letter == ' ');
        part != page
            && !part.is_text()
            && (is_number_column
                || (node.editable
                    && part.is("contenteditable", "false")
                    && (part.floats() || part.is("aria-hidden", "true"))))
    };
    let mut content = String::new();
    let mut skip_until = 0;
    let mut line_ends: Vec<usize> = Vec::new();
    for part in page.subtree() {
        if part.index < skip_until || is_decoration(part) {
            skip_until = skip_until.max(part.index + part.size());
            continue;
        }
        let breaks_line = part.tag == "br" || !part.style.inline;
        if breaks_line || line_ends.contains(&part.index) {
            content.push('\n');
        }
        if breaks_line {
            line_ends.retain(|end| *end > part.index);
            line_ends.push(part.index + part.size());
        }
        if part.is_text() && (node.editable || part.is_visible() || part.text.trim().is_empty()) {
            content.push_str(&part.text);
        }
    }
    content
}
