//! Text of several lines: text areas, and rich-text and code editors.

use super::hand::{Done, Hand, REACTION_MS};
use crate::agent::{Driver, Typing};
use crate::observation::{Field, NodeRef};

pub async fn fill(hand: &mut Hand<'_, impl Driver>) -> Done {
    let page = hand.page.clone();
    let field = hand.require(&page)?;
    let text = hand.job.want.text();
    let wanted = text.to_string();
    for block in field.members.iter().skip(1).rev().filter(|block| !block.text().is_empty()) {
        let focus = hand.enter(*block).await?;
        hand.replace(&"".into(), Typing::Keys, false, focus).await?;
    }
    let focus = hand.enter(field.members.first().copied().unwrap_or(field.node)).await?;
    // Keys come last and never hold a new line, since Enter sends the message in a chat box.
    let styles = [Typing::Insert, Typing::Paste, Typing::Keys]
        .into_iter()
        .filter(|style| *style != Typing::Keys || !wanted.contains('\n'));
    for style in styles {
        hand.replace(&text, style, false, focus).await?;
        let is_in = match text.has_secret() {
            true => hand.holds_unseen(&[focus]).await?,
            false => hand.until_field(REACTION_MS, |field| holds(field, &wanted)).await?,
        };
        if is_in {
            return Ok(());
        }
    }
    Err(hand.mismatch())
}

pub fn holds(field: &Field, wanted: &str) -> bool {
    let content = content(field);
    if field.node.tag == "textarea" && !is_keyboard_proxy(field.node) {
        return content == wanted.replace("\r\n", "\n");
    }
    lines(&content) == lines(wanted)
}

fn lines(text: &str) -> Vec<String> {
    let tidy = |line: &str| line.replace(['\u{200b}', '\u{feff}'], "").split_whitespace().collect::<Vec<_>>().join(" ");
    text.lines().map(tidy).filter(|line| !line.is_empty()).collect()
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
