//! The fields that were given a secret. No look shows what they hold, however much of the secret is left in them.

use std::rc::Rc;

use crate::page::{Node, NodeId, Rect, Snapshot, same_value};

#[derive(Default)]
pub struct SecretFields(Vec<SecretField>);

struct SecretField {
    /// The field, or the row of a code's boxes.
    id: NodeId,
    placeholder: String,
    /// What was put there since. Only that is shown, as undoing would bring the secret back.
    replacement: Option<String>,
    rect: Rect,
    length: usize,
    longest: usize,
}

impl SecretFields {
    /// `text` has a placeholder where it has a secret.
    pub fn enter(&mut self, id: NodeId, text: String, has_secret: bool) {
        if has_secret {
            self.0.retain(|field| field.id != id);
            let (rect, length, longest) = Default::default();
            self.0.push(SecretField { id, placeholder: text, replacement: None, rect, length, longest });
        } else if let Some(field) = self.0.iter_mut().find(|field| field.id == id) {
            field.replacement.get_or_insert_default().push_str(&text);
        }
    }

    pub fn conceal(&mut self, page: &mut Snapshot) {
        self.0.iter_mut().for_each(|field| field.conceal(&mut page.nodes));
    }
}

fn length_of(node: &Node) -> usize {
    node.value.as_ref().map_or(0, |value| value.chars().count())
}

impl SecretField {
    fn conceal(&mut self, nodes: &mut [Rc<Node>]) {
        // "Show password" may put another element in the field's place.
        let is_successor = |node: &Rc<Node>| self.length > 0 && length_of(node) == self.length && self.covers(node);
        let shown = nodes.iter().position(|node| node.id == self.id && !node.style.hidden);
        let Some(start) = shown.or_else(|| nodes.iter().position(|it| !it.style.hidden && is_successor(it))) else {
            return;
        };
        let inner = nodes[start + 1..].iter().take_while(|node| node.depth > nodes[start].depth).count();
        let (part, is_editor) = (start..=start + inner, nodes[start].editable);
        let held = |node: &Node| node.value.clone().or(is_editor.then(|| node.text.clone())).unwrap_or_default();
        let whole: String = nodes[part.clone()].iter().map(|node| held(node)).collect();
        (self.id, self.rect, self.length) = (nodes[start].id, nodes[start].rect, whole.chars().count());
        self.longest = self.longest.max(self.length);
        if whole.is_empty() {
            self.replacement.iter_mut().for_each(String::clear);
        }
        let is_replaced = |text: &String| {
            // Each try at a fill may have typed it anew.
            text.char_indices().any(|(at, _)| same_value(&whole, &text[at..]))
        };
        if whole.is_empty()
            || nodes[start].is_input(&["password"])
            || self.replacement.as_ref().is_some_and(is_replaced)
        {
            return;
        }
        for (index, node) in nodes.iter_mut().enumerate() {
            // Some codes are drawn letter by letter, over one field that cannot be seen.
            let is_letter = || node.text.trim().chars().map(char::is_alphanumeric).eq([true]) && self.covers(node);
            if !((part.contains(&index) && !held(node).is_empty()) || is_letter()) {
                continue;
            }
            let node = Rc::make_mut(node);
            let is_whole = index == start && self.length == self.longest;
            let text = node.value.as_mut().unwrap_or(&mut node.text);
            *text = if is_whole { self.placeholder.clone() } else { "•".repeat(text.chars().count()) };
            node.attributes.retain(|(name, _)| name != "value");
            node.is_secret = true;
        }
    }

    fn covers(&self, node: &Node) -> bool {
        self.rect.contains(node.rect.centre())
    }
}
