//! A page as text, for a planner: what can be seen, a line for each row or paragraph, with a number on each control.

use url::Url;

use crate::page::{
    Excerpt, Field, NodeRef, Observation, Rect, References, Role, fold, picture_scale, quote, quote_exactly,
};

/// A line is broken here, so that no single one can fill the planner's view.
const LONGEST_LINE: usize = 400;
const MOST_OPTIONS: usize = 12;
const LONGEST_VALUE: usize = 200;
const LONGEST_ADDRESS: usize = 60;
const SMALLEST_ICON: f32 = 8.0;
const LARGEST_ICON: f32 = 64.0;
/// A drawing with more is a chart or a map, and is better seen in a picture.
const MOST_SHAPES: usize = 100;

#[derive(Default)]
pub struct Outline {
    lines: Vec<String>,
    /// A cell or a heading has ended, which a line would not show.
    is_at_border: bool,
    /// The next piece follows the last with no space.
    is_in_word: bool,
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
        let dialog = open_dialog(self);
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

/// With no role, a dialog is a box with controls that lies over the whole window, and over the page's own controls.
fn open_dialog(page: &Observation) -> Option<NodeRef<'_>> {
    let is_shown_control = |node: &NodeRef| node.is_control() && node.is_on_screen();
    let is_modal = |layer: &NodeRef| {
        let is_covered = |node: NodeRef| node.layer().is_none() && layer.rect.contains(node.rect.centre());
        layer.fills_viewport()
            && layer.subtree().any(|node| is_shown_control(&node))
            && page.nodes_in(0..layer.index).filter(is_shown_control).any(is_covered)
    };
    let declared = page.nodes().rfind(|node| node.role() == Role::Dialog && node.is_on_screen());
    declared.or_else(|| page.fixed_layers().into_iter().rfind(is_modal))
}

/// The heading that stands over a field in a table.
fn column_of(field: NodeRef) -> Option<String> {
    let cell = field.ancestors().take(8).find(|up| up.role() == Role::Cell)?;
    let table =
        cell.ancestors().take(4).find(|up| up.tag == "table" || up.is("role", "grid") || up.is("role", "table"))?;
    let is_over = |heading: &NodeRef| (heading.rect.x..heading.rect.right()).contains(&cell.rect.centre().x);
    let headings = table.subtree().take_while(|it| it.role() != Role::Cell || it.text().is_empty());
    Some(headings.filter(|it| it.role() == Role::ColumnHeader).filter(is_over).last()?.text().into())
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
        let dialog = open_dialog(page).filter(|dialog| dialog.is_visible() && !dialog.is_foreign());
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
        let mut last_text = None;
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
                        || !node
                            .subtree()
                            .skip(1)
                            .any(|inner| !inner.style.inline && !inner.is_control() && !is_icon(inner)));
                line_ends_at = if is_one_line { end } else { 0 };
            }
            let follows_heading = node.index >= heading_ends_at;
            heading_ends_at = if follows_heading { usize::MAX } else { heading_ends_at };
            let is_cell = matches!(node.role(), Role::Cell | Role::ColumnHeader | Role::RowHeader);
            self.is_at_border |= is_cell || follows_heading;
            // An empty cell keeps its place, so that the next stays under its heading. A tick or a cross is its value.
            if is_cell && node.is_visible() && node.text().is_empty() && !node.subtree().any(is_target) {
                let pictures = node.subtree().filter(|it| it.role() == Role::Image && it.is_visible());
                let name = pictures.map(NodeRef::display_name).find(|name| (1..LONGEST_VALUE).contains(&name.len()));
                self.add(&name.map_or("·".into(), |name| format!("(picture: {})", quote(&name))));
            }
            if node.role() == Role::Listbox && node.tag != "select" && node.is_visible() && !node.text().is_empty() {
                self.add("(an open list)");
            }
            if node.role() == Role::Heading && node.is_visible() {
                heading_ends_at = end;
                self.add("#");
            }
            if let Some(number) = is_target(node).then(|| references.of(node.id)).flatten() {
                let own = Some(node.display_name()).filter(|name| !name.is_empty() || !node.role().is_field());
                let name = own.or_else(|| column_of(node)).unwrap_or_default();
                last_text = None;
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
                self.is_in_word = last_text.replace(node).is_some_and(|last| node.adjoins(last));
                node.text().split(' ').for_each(|word| self.add(word));
                self.is_in_word = false;
            }
        }
    }

    fn add(&mut self, piece: &str) {
        let piece = &piece[..piece.floor_char_boundary(2 * LONGEST_LINE)];
        match self.lines.last_mut() {
            _ if piece.is_empty() => return,
            Some(line) if line.is_empty() || (self.is_in_word && line.len() < 2 * LONGEST_LINE) => line.push_str(piece),
            Some(line) if line.len() < LONGEST_LINE => {
                line.extend([if self.is_at_border { " | " } else { " " }, piece])
            }
            _ => self.lines.push(piece.into()),
        }
        (self.is_at_border, self.is_in_word) = (false, false);
    }

    pub fn excerpt(&self, search: Option<&str>, part: usize, limit: usize) -> Excerpt {
        Excerpt::new(&self.lines, search, part, limit)
    }
}

fn is_target(node: NodeRef) -> bool {
    if node.is_text() {
        return false;
    }
    let is_control = node.is_control() && (node.role() != Role::Listbox || node.tag == "select");
    (is_control && (node.surface().is_some() || node.is_input(&["file"])))
        || (node.tag == "canvas" && node.is_visible())
        || (is_makeshift(node) && !is_bar(node))
        || (node.is_visible() && node.parent().is_some_and(|up| is_makeshift(up) && is_bar(up)))
        || is_drawn(node)
        || is_icon(node)
        || (node.is("draggable", "true") && node.is_visible() && node.control().is_none())
}

/// One of several small pictures side by side, which may well be buttons.
fn is_icon(node: NodeRef) -> bool {
    let is_small_picture = |node: &NodeRef| {
        let Rect { width, height, .. } = node.rect;
        (matches!(&*node.tag, "img" | "svg" | "i") || (node.tag == "span" && node.size() == 1))
            && width.min(height) >= SMALLEST_ICON
            && width.max(height) <= LARGEST_ICON / 2.0
    };
    is_small_picture(&node)
        && node.is_visible()
        && !node.lineage().take(6).any(NodeRef::invites_click)
        && node.parent().is_some_and(|row| row.children().filter(is_small_picture).nth(1).is_some())
}

fn is_makeshift(node: NodeRef) -> bool {
    node.is_visible()
        && node.invites_click()
        && node.tag != "label"
        && node.text().len() < 120
        && !node.subtree().any(NodeRef::is_control)
        && node.control().is_none()
}

/// Its parts are built alike and each says something, so it is several targets that share a pointer.
fn is_bar(node: NodeRef) -> bool {
    let parts: Vec<_> = node.children().filter(|part| !part.is_text() || !part.text().is_empty()).collect();
    let is_like = |part: &NodeRef| {
        !part.is_text() && !part.text().is_empty() && part.tag == parts[0].tag && part.size() == parts[0].size()
    };
    parts.len() > 1 && !node.is_record() && parts.iter().all(is_like)
}

/// A shape in a drawing, or one of a row of swatches. Nothing tells whether a script listens to these.
fn is_drawn(node: NodeRef) -> bool {
    if (node.style.fill.is_none() && node.tag != "text") || !node.is_visible() || node.control().is_some() {
        return false;
    }
    match node.ancestors().take(6).find(|up| up.tag == "svg") {
        Some(picture) if picture.is("role", "img") || picture.is("aria-hidden", "true") => false,
        Some(drawing) => drawing.rect.width.min(drawing.rect.height) > LARGEST_ICON && drawing.size() < MOST_SHAPES,
        None => node.parent().is_some_and(|row| row.children().filter(|it| it.style.fill.is_some()).nth(2).is_some()),
    }
}

/// Without its query, which may hold a token.
fn destination(link: NodeRef) -> Option<String> {
    let href = link.attribute("href").filter(|href| !href.starts_with('#'))?;
    let url = Url::parse(&link.page.url).ok()?.join(href).ok().filter(|url| url.scheme().starts_with("http"))?;
    let origin = Some(url.origin().ascii_serialization()).filter(|origin| *origin != link.page.origin);
    Some(origin.unwrap_or_default() + url.path()).filter(|address| address.len() <= LONGEST_ADDRESS)
}

fn describe(node: NodeRef, name: &str) -> String {
    let is_shape = is_drawn(node) && node.ancestors().take(6).any(|up| up.tag == "svg");
    let role = match node.role() {
        _ if node.is_input(&["password"]) => "password",
        _ if node.is_input(&["file"]) => "file",
        _ if node.is_input(&["date"]) => "date",
        _ if node.tag == "canvas" => "canvas",
        Role::Generic if is_shape => &node.tag,
        Role::Generic if node.is("draggable", "true") => "draggable",
        Role::Generic => "clickable",
        role => role.name(),
    };
    let mut text = format!("{role} {}", quote(name));
    if node.role().is_field() {
        let shown = Field::of(node).map_or_else(|| node.held_text(), |field| field.shown());
        let typed = node.value.as_ref().filter(|typed| node.is_text_entry() && fold(typed) == fold(&shown));
        text += &format!(" = {}", quote_exactly(typed.unwrap_or(&shown), LONGEST_VALUE));
    }
    if let Some([red, green, blue]) = node.style.fill.filter(|_| name.is_empty() && !node.is_text_entry()) {
        text += &format!(" #{red:02x}{green:02x}{blue:02x}");
    }
    if is_shape && node.is_on_screen() {
        let (centre, scale) = (node.rect.centre(), picture_scale(node.page.root().rect));
        let [x, y] = [centre.x, centre.y].map(|at| (at * scale * 10.0).round() / 10.0);
        text += &format!(" at {x},{y}");
    }
    text.extend(destination(node).filter(|_| node.role() == Role::Link).map(|address| format!(" → {address}")));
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
