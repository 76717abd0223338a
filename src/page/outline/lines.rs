//! A page as text, for a planner: what can be seen, a line for each row or paragraph, with a number on each control.

use crate::page::{Excerpt, Field, NodeRef, Observation, References, Role, quote};

/// A line is broken here, so that no single one can fill the planner's view.
const LONGEST_LINE: usize = 400;
const MOST_OPTIONS: usize = 12;

#[derive(Default)]
pub struct Outline {
    lines: Vec<String>,
    /// A cell or a heading has ended, which a line would not show.
    is_at_border: bool,
    /// It has a canvas, or controls that nothing names.
    pub has_blind_spots: bool,
    pub has_named_controls: bool,
}

impl Observation {
    pub fn outline(&self, references: &mut References, last: &mut u32) -> Outline {
        // A control that holds a foreign frame would be named by that frame's text.
        if let Some(own) = self.without_foreign_frames() {
            return own.outline(references, last);
        }
        let root = self.root();
        // An open dialog comes first, since it is what a person would be looking at.
        let dialog = self.nodes().rfind(|node| node.role() == Role::Dialog && node.is_on_screen());
        references.assign(&targets_in(&[root]), last);
        let mut outline = Outline::default();
        if let Some(dialog) = dialog {
            outline.lines.extend(["(dialog)".into(), String::new()]);
            outline.write(dialog, None, references);
            outline.lines.push("(behind the dialog)".into());
        }
        outline.write(root, dialog, references);
        outline.lines.retain(|line| !line.is_empty());
        outline
    }
}

fn targets_in<'a>(parts: &[NodeRef<'a>]) -> Vec<NodeRef<'a>> {
    parts.iter().flat_map(|part| part.subtree()).filter(|node| is_target(*node) && !node.is_foreign()).collect()
}

impl Outline {
    /// Of these parts of a page alone.
    pub fn of_parts(parts: &[NodeRef], references: &mut References, last: &mut u32) -> Self {
        references.assign(&targets_in(parts), last);
        let mut outline = Self::default();
        for part in parts {
            outline.lines.push(String::new());
            outline.write(*part, None, references);
        }
        outline.lines.retain(|line| !line.is_empty());
        outline
    }

    /// What a new page is there to say: its dialog, or else its messages and what follows the site's own header.
    pub fn of_news(page: &Observation, references: &mut References, last: &mut u32) -> Self {
        let shown = page.nodes().filter(|node| node.is_visible() && !node.is_foreign());
        let dialog = shown.clone().rfind(|node| node.role() == Role::Dialog && node.is_on_screen());
        let main = dialog.or_else(|| shown.clone().find(|node| node.tag == "main" || node.is("role", "main")));
        let is_message = |node: &NodeRef| matches!(node.role(), Role::Alert | Role::Status);
        let messages = shown.filter(is_message).filter(|node| !main.is_some_and(|main| main.contains(*node)));
        let mut outline = Self::of_parts(&messages.collect::<Vec<_>>(), references, last);
        let mut rest = Self::of_parts(&[main.unwrap_or(page.root())], references, last).lines;
        let heading = rest.iter().position(|line| line.starts_with("# ")).filter(|_| main.is_none());
        outline.lines.extend(rest.drain(heading.unwrap_or(0)..));
        outline
    }

    fn write(&mut self, root: NodeRef, left_out: Option<NodeRef>, references: &References) {
        let (mut skip_until, mut line_ends_at, mut heading_ends_at) = (0, 0, usize::MAX);
        for node in root.subtree() {
            let end = node.index + node.size();
            if node.index < skip_until || node.is_foreign() || Some(node) == left_out {
                skip_until = skip_until.max(if node.is_foreign() || Some(node) == left_out { end } else { 0 });
                continue;
            }
            // A row, or a small card, stays on one line, so that each button is beside what it is for.
            if node.index >= line_ends_at && (node.index == line_ends_at || !node.style.inline) {
                self.lines.push(String::new());
                let is_one_line = node.text().len() < LONGEST_LINE
                    && (node.is_record()
                        || !node.subtree().skip(1).any(|inner| !inner.style.inline && !inner.is_control()));
                line_ends_at = if is_one_line { end } else { 0 };
            }
            let follows_heading = node.index >= heading_ends_at;
            heading_ends_at = if follows_heading { usize::MAX } else { heading_ends_at };
            self.is_at_border |= node.role() == Role::Cell || follows_heading;
            if node.role() == Role::Heading && node.is_visible() {
                heading_ends_at = end;
                self.add("#");
            }
            if let Some(number) = is_target(node).then(|| references.of(node.id)).flatten() {
                let name = node.display_name();
                self.add(&format!("[{number}] {}", describe(node, &name)));
                let is_nameless = name.is_empty();
                self.has_blind_spots |= is_nameless || node.tag == "canvas";
                self.has_named_controls |= !is_nameless && node.tag != "canvas";
                skip_until = if node.subtree().skip(1).any(|inner| inner.is_control() && inner.is_visible()) {
                    skip_until
                } else {
                    end
                };
            } else if node.is_text()
                && !node.ancestors().take(3).any(|up| up.labelled_control().is_some_and(NodeRef::is_usable_field))
            {
                node.text().split(' ').for_each(|word| self.add(word));
            }
        }
    }

    fn add(&mut self, piece: &str) {
        let piece = &piece[..piece.floor_char_boundary(2 * LONGEST_LINE)];
        match self.lines.last_mut() {
            _ if piece.is_empty() => return,
            Some(line) if line.is_empty() => line.push_str(piece),
            Some(line) if line.len() < LONGEST_LINE => {
                line.extend([if self.is_at_border { " | " } else { " " }, piece])
            }
            _ => self.lines.push(piece.into()),
        }
        self.is_at_border = false;
    }

    pub fn excerpt(&self, search: Option<&str>, part: usize, limit: usize) -> Excerpt {
        Excerpt::new(&self.lines, search, part, limit)
    }
}

fn is_target(node: NodeRef) -> bool {
    if node.is_text() {
        return false;
    }
    let is_makeshift = || {
        node.is_visible()
            && node.invites_click()
            && node.tag != "label"
            && node.text().len() < 120
            && !node.subtree().any(NodeRef::is_control)
            && node.control().is_none()
    };
    let is_control = node.is_control() && (node.role() != Role::Listbox || node.tag == "select");
    (is_control && (node.surface().is_some() || node.is_input(&["file"])))
        || (node.tag == "canvas" && node.is_visible())
        || is_makeshift()
}

fn describe(node: NodeRef, name: &str) -> String {
    let role = match node.role() {
        _ if node.is_input(&["password"]) => "password",
        _ if node.is_input(&["file"]) => "file",
        _ if node.is_input(&["date"]) => "date",
        _ if node.tag == "canvas" => "canvas",
        Role::Generic => "clickable",
        role => role.name(),
    };
    let mut text = format!("{role} {}", quote(name));
    if node.role().is_field() {
        text += &format!(" = {}", quote(&Field::of(node).map_or_else(|| node.held_text(), |field| field.shown())));
    }
    if !node.choices.is_empty() {
        let labels: Vec<_> = node.choices.iter().take(MOST_OPTIONS).map(|choice| quote(&choice.label)).collect();
        text += &format!(" of {}{}", labels.join(", "), if node.choices.len() > MOST_OPTIONS { ", …" } else { "" });
    }
    let is_chosen = !node.role().is_field() && node.declared_tick() == Some(true);
    let states = [
        (node.is_disabled(), " (disabled)"),
        (node.is("aria-expanded", "true"), " (open)"),
        (is_chosen, " (selected)"),
    ];
    text.extend(states.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word));
    text
}
