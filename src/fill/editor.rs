//! Text of several lines: text areas, and rich-text and code editors.

use std::collections::BTreeSet;

use super::filler::{Done, Filler, REACTION_MS};
use crate::browser::{Assignment, Browser, Gesture, Typing};
use crate::page::{Field, NodeRef};

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let page = filler.page.clone();
    let field = filler.require(&page)?;
    let text = filler.job.want.text();
    let wanted = text.to_string();
    for block in field.members.iter().skip(1).rev().filter(|block| !block.text().is_empty()) {
        let focus = filler.enter(*block).await?;
        filler.replace(&"".into(), Typing::Keys, false, focus).await?;
    }
    let focus = filler.enter(field.members.first().copied().unwrap_or(field.node)).await?;
    // Keys come last and never hold a new line, since Enter sends the message in a chat box.
    let mut styles = [Typing::Insert, Typing::Paste, Typing::Keys];
    styles.rotate_left(usize::from(filler.job.contradictions) % 3);
    let styles = styles.into_iter().filter(|style| *style != Typing::Keys || !wanted.contains('\n'));
    for style in styles {
        filler.replace(&text, style, false, focus).await?;
        let is_in = match text.has_secret() {
            true => filler.holds_unseen(&[focus]).await?,
            false => filler.until_field(REACTION_MS, |field| holds(field, &wanted)).await?,
        };
        if is_in {
            return Ok(());
        }
    }
    // A text area whose script indents each new line, and leaves pasting to the browser.
    if field.node.tag == "textarea" && !is_keyboard_proxy(field.node) && wanted.contains('\n') && !text.has_secret() {
        filler.perform(Gesture::Assign { node: field.node.id, value: Assignment::Value(text) }).await?;
        if filler.until_field(REACTION_MS, |field| holds(field, &wanted)).await? {
            return Ok(());
        }
    }
    Err(filler.mismatch())
}

pub fn holds(field: &Field, wanted: &str) -> bool {
    let content = content(field);
    if field.node.tag == "textarea" && !is_keyboard_proxy(field.node) {
        return content == wanted.replace("\r\n", "\n");
    }
    lines(&content, wanted.contains('\t')) == lines(wanted, wanted.contains('\t'))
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

/// Some code editors take their keys in a tiny text area, and draw the document beside it.
fn is_keyboard_proxy(node: NodeRef) -> bool {
    node.tag == "textarea" && !(node.is_visible() && node.rect.width > 24.0)
}

pub fn content(field: &Field) -> String {
    match &field.members[..] {
        [] => content_of(field.node),
        blocks => blocks.iter().map(|block| content_of(*block)).collect(),
    }
}

fn content_of(node: NodeRef) -> String {
    if node.tag == "textarea" && !is_keyboard_proxy(node) {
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
