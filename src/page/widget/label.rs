//! Which widget a label means.

use crate::page::{Field, NodeRef, Position, Role, Shape, Words, label_key};

/// How far from its label a widget may be, in pixels. In a settings row the switch is at the far end of the line.
const BESIDE: f32 = 1200.0;
const BELOW: f32 = 120.0;

impl<'a> Field<'a> {
    /// The widget that a piece of plain text labels, judged by where they stand.
    pub(in crate::page) fn labelled_by(text: NodeRef<'a>, is_flag: bool) -> Option<NodeRef<'a>> {
        let label = text.lineage().find_map(|node| Some((node, node.labelled_control()?)));
        if let Some((_, control)) = label.filter(|(_, control)| control.is_usable_field()) {
            // The label of a first radio button or code box is often meant for all of them.
            return (is_flag == control.role().is_toggle()).then_some(control);
        }
        if let Some((label, control)) =
            label.filter(|(_, it)| !is_flag && (it.tag == "select" || it.is_input(&["hidden"])))
        {
            let is_own = |widget: &NodeRef| label.common_ancestor(control).contains(*widget);
            return control
                .stand_in()
                .and_then(Self::of)
                .map(|it| it.node)
                .or_else(|| widget_after(text).filter(is_own));
        }
        // One of a line of column headings labels what is under it, and nothing beside it.
        let heading =
            text.lineage().find(|up| up.role() == Role::ColumnHeader && !up.subtree().any(NodeRef::is_usable_field));
        if heading.and_then(NodeRef::parent).is_some_and(|row| {
            row.children().filter(|it| it.role() == Role::ColumnHeader).count() > 1
                && row.children().all(|it| it.role() != Role::Cell)
        }) {
            return None;
        }
        // A row's link names its tick box.
        let is_link = text.lineage().any(|node| node.role() == Role::Link);
        if text.lineage().any(|node| node.editable || node.role().is_option()) || (is_link && !is_flag) {
            return None;
        }
        if is_link {
            return toggle_beside(text).filter(|toggle| toggle.role().is_toggle());
        }
        // A label that names no control still stands for the next one.
        let is_other =
            |it: NodeRef, widget: NodeRef| it.tag == "label" && !it.text().is_empty() && !it.contains(widget);
        let is_next = |widget: &NodeRef| {
            let mut between = text.page.nodes_in(text.index + text.size()..widget.index.max(text.index + text.size()));
            !between.any(|it| is_other(it, *widget) && !it.bounds().shares_line_with(text.bounds()))
        };
        if is_flag { toggle_beside(text) } else { widget_after(text).filter(is_next) }
    }
}

impl NodeRef<'_> {
    /// The box that a script has put beside a hidden control, to be worked in its place.
    pub(in crate::page) fn stand_in(self) -> Option<Self> {
        let shown = self.parent()?.children().filter(|it| it.is_visible() && !it.is_text() && self.surface().is_none());
        let beside =
            [shown.clone().filter(|it| it.index < self.index).last(), shown.clone().find(|it| it.index > self.index)];
        let is_worked = |part: NodeRef| part.is_visible() && (part.invites_click() || part.style.pointer_cursor);
        let is_label = |it: Self| self.labels().any(|label| it.contains(label) || it.index < label.index);
        beside.into_iter().flatten().find(|it| !is_label(*it) && !it.is_control() && it.subtree().any(is_worked))
    }

    /// Whether it is, or stands in for, a select with this option. `None` if its options are not known.
    pub fn lists(self, value: &str) -> Option<bool> {
        let mut selects = self.parent()?.children().filter(|it| it.tag == "select");
        let select = selects.find(|select| *select == self || select.stand_in() == Some(self))?;
        Some(select.choices.iter().any(|choice| label_key(&choice.label) == label_key(value)))
    }
}

fn is_near(label: NodeRef, widget: NodeRef) -> bool {
    let line = label.lineage().take(4).take_while(|up| up.text() == label.text() && !up.contains(widget)).last();
    let widget = widget.surface().unwrap_or(widget).bounds();
    let is_beside = label.bounds().shares_line_with(widget) && label.bounds().distance(widget) <= BESIDE;
    is_beside || line.unwrap_or(label).bounds().distance(widget) <= BELOW
}

fn nearest<'a>(label: NodeRef<'a>, widgets: impl Iterator<Item = NodeRef<'a>>) -> Option<NodeRef<'a>> {
    let distance = |widget: &NodeRef| {
        let bounds = widget.surface().unwrap_or(*widget).bounds();
        let is_aligned = bounds.shares_line_with(label.bounds()) || bounds.shared_width(label.bounds()) > 0.0;
        label.bounds().distance(bounds) as u32 + if is_aligned { 0 } else { BESIDE as u32 }
    };
    widgets.filter(|widget| is_near(label, *widget)).min_by_key(distance)
}

/// A field with a label of its own is not the one that other text near it means. The "Off" and "On" of a switch are none.
fn is_free(widget: NodeRef, text: NodeRef) -> bool {
    let is_state = |word: &str| Words::On.include(word) || Words::Off.include(word) || matches!(word, "yes" | "no");
    let is_name = |caption: &NodeRef| {
        !(widget.role().is_toggle() && caption.texts().all(|it| is_state(it.folded())) && caption.texts().count() > 1)
    };
    let mut captions = widget.captions().filter(is_name).peekable();
    captions.peek().is_none() || captions.any(|caption| caption.contains(text) || widget.widget_box().contains(caption))
}

fn toggle_beside(text: NodeRef) -> Option<NodeRef> {
    let wrappers = text.ancestors().take_while(|up| up.text() == text.text()).count();
    let around = text.ancestors().take(wrappers + 5);
    let is_toggle = |node: &NodeRef| node.role().is_toggle() && node.is_usable_field();
    let holder = around.clone().find(|outer| outer.subtree().any(|node| is_toggle(&node)));
    let toggles = holder.into_iter().flat_map(NodeRef::subtree).filter(is_toggle);
    let is_beside = |toggle: &NodeRef| toggle.surface().is_some_and(|it| it.bounds().shares_line_with(text.bounds()));
    let beside = nearest(text, toggles.clone().filter(is_beside));
    let alone = toggles.clone().next().filter(|only| toggles.count() == 1 && is_near(text, *only));
    let is_small_shape = |node: &NodeRef| {
        let is_small = (10.0..=80.0).contains(&node.rect.width) && (10.0..=44.0).contains(&node.rect.height);
        let is_wordless = node.text().chars().filter(|letter| letter.is_alphanumeric()).count() <= 3;
        let is_other =
            || node.lineage().chain(node.subtree()).any(|it| matches!(it.role(), Role::Link | Role::ColumnHeader));
        !node.is_text() && node.is_visible() && is_small && is_wordless && !node.contains(text) && !is_other()
    };
    // With no role, the state is in the classes of the row or of its box, and either takes the click.
    let drawn = around.take(5).take_while(|outer| Some(*outer) != holder).find_map(|outer| {
        let shape = nearest(text, outer.subtree().filter(is_small_shape))?;
        Some(if outer.style.pointer_cursor || outer.invites_click() { outer } else { shape })
    });
    beside.filter(|it| is_free(*it, text)).or(drawn).or(beside.or(alone).filter(|it| is_free(*it, text)))
}

fn widget_after(text: NodeRef) -> Option<NodeRef> {
    for wrapper in text.lineage().take(10) {
        let mut plain_texts = 0;
        for later in wrapper.later_siblings().filter(|later| later.is_visible() || later.is_usable_field()) {
            if let Some(number) = later
                .later_siblings()
                .find(|next| !next.text().is_empty())
                .filter(|next| is_stepped_number(later, *next))
            {
                return Some(number);
            }
            let is_next_label =
                later.role() == Role::Heading || (later.tag == "label" && later.labelled_control().is_none());
            let is_trim = later.text().is_empty() && text.control().is_some_and(|button| button.contains(later));
            let is_help_icon =
                (later.bounds().width < 28.0 || is_trim) && !later.subtree().any(NodeRef::is_usable_field);
            if is_next_label && !later.bounds().shares_line_with(text.bounds()) || plain_texts > 3 {
                return None;
            }
            // What stands beside a section's heading and holds no field is its toolbar.
            let is_toolbar = text.lineage().take(3).any(|up| up.role() == Role::Heading)
                && later.bounds().shares_line_with(text.bounds())
                && !later.subtree().any(NodeRef::is_usable_field);
            if let Some(found) =
                Some(later).filter(|_| !is_help_icon && !is_toolbar).and_then(|later| widget_in(later, text))
            {
                return found;
            }
            plain_texts += usize::from(!later.text().is_empty());
        }
        // What the label's own wrapper holds is its widget, though it was not understood; the next one is not.
        if wrapper
            .later_siblings()
            .any(|later| later.subtree().any(|node| node.role().is_field() && !node.style.hidden))
        {
            return None;
        }
        // A floating label comes after its field, and a placeholder lies inside it.
        let parent = wrapper.parent()?;
        let mut earlier = parent.subtree().filter(|node| node.is_usable_field() && node.index < text.index);
        if let Some(only) = earlier.next() {
            let is_at_field = only.widget_box().bounds().distance(text.bounds()) < 12.0;
            if earlier.next().is_none() && is_at_field && is_free(only, text) && !only.role().is_toggle() {
                return Some(only);
            }
        }
    }
    None
}

/// A plain number with a minus button before it.
fn is_stepped_number(button: NodeRef, number: NodeRef) -> bool {
    let is_minus = Words::Decrease.include(button.folded())
        || (button.text().is_empty() && Words::Decrease.occur_in(&button.clues()));
    is_minus && !number.is_text() && number.text().parse::<f64>().is_ok()
}

/// A lone button is taken for a select only if it looks like one: a fill must never press "Save".
fn is_command(node: NodeRef) -> bool {
    let mut buttons = node.subtree().filter(|part| part.role() == Role::Button && part.is_visible());
    let Some(button) = buttons.next().filter(|_| buttons.next().is_none()) else { return false };
    let has_arrow = || {
        let is_icon = |part: NodeRef| {
            part != button && !part.is_text() && part.text().is_empty() && part.rect.x > button.rect.centre().x
        };
        format!("{}{}", button.text(), button.glyph()).contains(['▾', '▼', '⌄', '∨', '˅', '⏷', '▿', '📅'])
            || button.subtree().any(is_icon)
    };
    // An anchor for a list that is not drawn yet.
    let hides_list = || button != node && node.style.position == Position::Relative;
    let is_picker = Words::Choose.occur_in(&button.clues()) || has_arrow() || hides_list();
    !button.has_popup() && !button.has("aria-expanded") && (Words::are_risky(button.folded()) || !is_picker)
}

/// The widget for `text` in the sibling `later`: `None` to look further, `Some(None)` if it belongs to another label.
fn widget_in<'a>(later: NodeRef<'a>, text: NodeRef<'a>) -> Option<Option<NodeRef<'a>>> {
    let fields = later.subtree().filter(|node| node.is_usable_field());
    let Some(first) = fields.clone().next() else {
        let stands_in = later.later_siblings().take(2).any(|it| it.tag == "select" && it.stand_in() == Some(later));
        let is_button = |node: NodeRef| node.submits_form() || node.role() == Role::Link;
        let is_button = !stands_in && (later.subtree().any(is_button) || is_command(later));
        let widget = Field::of(later).filter(|_| !is_button && !later.is_text())?;
        return Some(Some(widget.node).filter(|node| is_near(text, *node) || is_near(text, node.widget_box())));
    };
    if first.role().is_toggle() && fields.clone().nth(1).is_none() {
        // Each radio button has a wrapper of its own, so the group is their parent.
        let group = later.parent().filter(|group| Field::of(*group).is_some_and(|field| field.shape == Shape::Choices));
        return Some(group.filter(|_| is_near(text, first)));
    }
    Some(match Field::of(later) {
        Some(field) if field.shape != Shape::Single => Some(field.node).filter(|_| is_near(text, first)),
        // A slider's thumb may be at the far end of its track.
        Some(field) => Some(field.node).filter(|node| {
            is_near(text, if node.role() == Role::Slider { later } else { *node }) && is_free(*node, text)
        }),
        None => nearest(text, fields).filter(|node| is_free(*node, text)),
    })
}
