//! A control's state: what it holds, and whether it is ticked, disabled or there to be used at all.

use super::role::of_input;
use crate::page::{NodeRef, Overflow, Role, Tone, Words, words_of};

impl<'a> NodeRef<'a> {
    pub fn is_control(self) -> bool {
        self.role().is_control()
    }

    /// Looks as if it answers to a click, whatever its role.
    pub fn invites_click(self) -> bool {
        let starts_pointer = || self.style.pointer_cursor && !self.parent().is_some_and(|up| up.style.pointer_cursor);
        let takes_focus = || self.number("tabindex").is_some_and(|order| order >= 0.0) && self.style.content.is_none();
        !self.is_text() && (self.is_control() || self.has("onclick") || starts_pointer() || takes_focus())
    }

    /// Takes typed text, unless it is read-only.
    pub fn is_text_entry(self) -> bool {
        let is_plain =
            || matches!(of_input(&self), Role::Textbox | Role::Searchbox | Role::Spinbutton | Role::Combobox);
        self.editable || self.tag == "textarea" || (self.tag == "input" && is_plain())
    }

    pub fn accepts_typing(self) -> bool {
        self.is_text_entry() && !self.has("readonly") && !self.is("aria-readonly", "true")
    }

    /// What a field holds, or else the text that it shows.
    pub fn held_text(self) -> String {
        if self.tag == "select" {
            let chosen = self.choices.iter().filter(|choice| choice.selected);
            return chosen.map(|choice| choice.label.as_str()).collect::<Vec<_>>().join(", ");
        }
        let ranged = || self.attribute("aria-valuenow").filter(|_| self.role() == Role::Slider);
        self.value.as_deref().or_else(ranged).unwrap_or(self.text()).into()
    }

    /// Whether it is ticked or chosen, where the page says so in a standard way.
    pub fn declared_tick(self) -> Option<bool> {
        let aria = || ["aria-checked", "aria-pressed", "aria-selected"].iter().find_map(|name| self.attribute(name));
        self.checked.or_else(|| Some(aria()? == "true"))
    }

    /// Whether it is ticked or chosen: as declared, or else as its own or its parts' classes and data say.
    pub fn is_ticked(self) -> bool {
        self.subtree().take(12).find_map(Self::declared_tick).unwrap_or_else(|| self.is_shown_as(Words::On))
    }

    /// Whether it, or a part of it that can be seen, is marked with one of these words.
    pub fn is_shown_as(self, words: Words) -> bool {
        let marked = || self.subtree().take(12).filter(|part| part.is_marked(words));
        // An unlit star may have its lit self over it, clipped away.
        let is_withheld = |part: Self| part.rect.is_big_enough_to_see() && !part.is_visible();
        self.is_marked(words) || (marked().next().is_some() && !marked().any(is_withheld))
    }

    /// Whether a class, a `data-state` or a flag such as `data-checked` has one of these words, and no word against.
    pub fn is_marked(self, words: Words) -> bool {
        let says_so = |name: &str| {
            let name = words_of(name);
            name.rsplit(' ').next().is_some_and(|last| words.include(last)) && !Words::Off.occur_in(&name)
        };
        self.attributes.iter().any(|(name, value)| match name.as_str() {
            // A utility class with a colon or bracket states a condition, not that it is met.
            "class" => value.split_whitespace().filter(|class| !class.contains([':', '['])).any(says_so),
            "data-state" | "data-status" => says_so(value),
            _ => matches!(value.as_str(), "" | "true") && !name.starts_with("on") && says_so(name),
        })
    }

    /// The colour that a piece of text is given in: its own, or that of a small box around it.
    pub fn tone(self) -> Tone {
        let boxes = self.ancestors().take(5).take_while(|up| up.rect.height < 300.0).map(|up| up.style.paper);
        self.parent()
            .map(|up| up.style.ink)
            .into_iter()
            .chain(boxes)
            .find(|tone| *tone != Tone::Plain)
            .unwrap_or_default()
    }

    pub fn is_disabled(self) -> bool {
        let around = self.lineage().take(4).take_while(|node| {
            *node == self || (node.folded() == self.folded() && node.rect.height < self.rect.height + 32.0)
        });
        let looks_disabled = |node: Self| node.disabled || (!node.text().is_empty() && node.is_marked(Words::Disabled));
        around.clone().any(looks_disabled)
            || self.lineage().any(|node| node.is("aria-disabled", "true") || (node.disabled && node.is_control()))
    }

    /// What a person sees and clicks to work the control. Styled tick boxes, sliders and selects hide the real
    /// input behind a label or a wrapper. A field that is hidden with nothing in its place has no surface.
    pub fn surface(self) -> Option<Self> {
        // Such an input only draws a hint under the real one.
        if self.has("readonly") && self.is("aria-hidden", "true") && self.is("tabindex", "-1") && self.is_text_entry() {
            return None;
        }
        if self.is_visible() && (self.bounds().width > 8.0 || !self.role().is_field()) {
            return Some(self);
        }
        let label = || self.labels().find(|label| label.is_visible());
        let wrapper = || {
            let wrapper = self.ancestors().take(3).find(|up| up.rect.is_big_enough_to_see())?;
            let is_alone = wrapper.subtree().filter(|node| node.role().is_field()).count() <= 2;
            (wrapper.is_visible() && wrapper.rect.height < 120.0 && is_alone).then_some(wrapper)
        };
        match self.role() {
            role if role.is_toggle() && !self.is("aria-hidden", "true") => {
                let is_drawn_control = |up: &Self| {
                    up.rect.width < 96.0 && !self.labels().any(|label| up.contains(label) || label.contains(*up))
                };
                wrapper().filter(is_drawn_control).or_else(label).or_else(wrapper)
            }
            _ if self.is_input(&["file"]) => label(),
            _ if self.style.hidden || self.is("aria-hidden", "true") => None,
            // A code editor takes its keys in a speck of a text area.
            _ if self.tag == "textarea" && (self.bounds().width <= 8.0 || self.bounds().height <= 8.0) => {
                let editor = self.ancestors().take(3).find(|up| up.rect.width > 80.0 && up.rect.height > 8.0)?;
                let is_alone = editor.subtree().filter(|node| node.role().is_field()).count() == 1;
                (editor.is_visible()
                    && is_alone
                    && (editor.style.overflow != Overflow::Visible || editor.rect.distance(self.rect) == 0.0))
                    .then_some(editor)
            }
            // A transparent select lies over its stand-in; a clipped one has been replaced by it.
            _ if self.tag == "select" => wrapper().filter(|_| self.bounds().width > 8.0),
            // A script keeps the value in it, and has drawn another box to type in.
            Role::Combobox if self.is_text_entry() && self.is("tabindex", "-1") => {
                wrapper().filter(|up| !up.subtree().any(|it| it.accepts_typing() && it.is_visible()))
            }
            Role::Combobox | Role::Slider => wrapper(),
            // The parts of an empty date are transparent until it has the focus.
            Role::Spinbutton if self.editable && self.bounds().is_big_enough_to_see() => {
                self.ancestors().take(4).any(|up| up.role() == Role::Group && up.is_visible()).then_some(self)
            }
            _ if self.is_text_entry() && !self.is("tabindex", "-1") && self.bounds().height > 0.0 => {
                wrapper().filter(|_| self.is_visible() || label().is_some() || self.tag == "textarea")
            }
            _ => None,
        }
    }

    pub fn is_usable_field(self) -> bool {
        self.role().is_field() && self.surface().is_some()
    }

    /// The box that a person takes for the field, with its chosen values and its arrow, and without its label.
    pub fn widget_box(self) -> Self {
        let is_alone_in = |outer: Self| {
            let is_other = |node: Self| {
                // An input that filters the list, or shows a hint, may lie over or under the field.
                let is_own = node.contains(self) || self.contains(node) || self.rect.contains(node.rect.centre());
                let is_field = node.is_usable_field() && !is_own;
                let is_caption = node.tag == "label" || node.role() == Role::Heading;
                (is_field && node.role() != Role::Listbox && !node.is_in_popup_of(outer))
                    || (is_caption && node.is_visible() && !node.contains(self))
            };
            outer.tag != "label" && outer.rect.height <= 160.0 && !outer.subtree().any(is_other)
        };
        if self.role() == Role::Cell
            || (self.role() == Role::Generic && !self.text().is_empty() && !self.invites_click())
        {
            return self;
        }
        let mut widget = self;
        for outer in self.ancestors().take(6) {
            let is_drawn = widget.style.boxed && widget.is_visible() && widget.rect.width > 40.0 && !widget.floats();
            if is_drawn || !is_alone_in(outer) {
                break;
            }
            widget = outer;
        }
        widget
    }

    /// The form that it belongs to, or failing that the dialog.
    pub fn form(self) -> Option<Self> {
        let named = self.attribute("form").and_then(|id| self.by_id(id));
        named.or_else(|| self.ancestors().find(|up| matches!(up.role(), Role::Form | Role::Search | Role::Dialog)))
    }

    pub fn submits_form(self) -> bool {
        let is_default_button = self.tag == "button" && !self.is("type", "button") && !self.is("type", "reset");
        (is_default_button || self.is_input(&["submit", "image"])) && self.form().is_some_and(|form| form.tag == "form")
    }

    /// Itself if it is a control, or else the control that it is part of.
    pub fn control(self) -> Option<Self> {
        self.lineage().find(|node| node.is_control() && node.role() != Role::Listbox)
    }
}
