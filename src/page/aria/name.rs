//! Names: the accessible name (accname 1.2, as Chromium computes it), and the others that a person would use.

use crate::page::text::fold::spaced;
use crate::page::{NodeRef, Role, Words, fold, words_of};

impl<'a> NodeRef<'a> {
    pub fn accessible_name(self) -> String {
        let given = || self.given_name(self, true);
        let content = || self.role().is_named_by_content().then(|| self.content_name(self)).and_then(filled);
        let hint = || ["title", "placeholder", "aria-placeholder"].iter().find_map(|name| self.filled_attribute(name));
        spaced(&self.referenced_name().or_else(given).or_else(content).or_else(hint).unwrap_or_default())
    }

    fn filled_attribute(self, name: &str) -> Option<String> {
        filled(self.attribute(name)?.into())
    }

    fn unrendered_text(self, key: &str) -> Option<String> {
        self.unrendered.iter().find(|(found, _)| found == key).map(|(_, text)| text.clone())
    }

    /// Each part of `aria-labelledby`.
    fn referenced_parts(self) -> Vec<String> {
        let part = |id| self.unrendered_text(id).or_else(|| Some(self.by_id(id)?.name_within(self, true)));
        self.attribute("aria-labelledby").unwrap_or_default().split_whitespace().filter_map(part).collect()
    }

    fn referenced_name(self) -> Option<String> {
        filled(self.referenced_parts().join(" "))
    }

    /// From `aria-label`, or from what HTML provides for the element.
    fn given_name(self, named: Self, with_labels: bool) -> Option<String> {
        let labels = || {
            let texts: Vec<_> = self.labels().map(|label| label.name_within(self, true)).collect();
            filled(texts.join(" "))
        };
        let caption = |tag| Some(self.children().find(|child| child.tag == tag)?.content_name(named));
        let native = || match &*self.tag {
            "img" | "area" => self.filled_attribute("alt"),
            "fieldset" => caption("legend"),
            "table" => caption("caption"),
            _ if self.is_input(&["image"]) => self.filled_attribute("alt").or_else(|| self.filled_attribute("value")),
            _ if self.is_input(&["submit"]) => self.filled_attribute("value").or(Some("Submit".into())),
            _ if self.is_input(&["reset"]) => self.filled_attribute("value").or(Some("Reset".into())),
            _ if self.is_input(&["button"]) => self.filled_attribute("value"),
            _ => self.unrendered_text("").and_then(filled),
        };
        self.filled_attribute("aria-label").or_else(|| with_labels.then(labels).flatten()).or_else(native)
    }

    fn content_name(self, named: Self) -> String {
        let mut name = self.style.generated.0.clone();
        for child in self.children() {
            let gap = if child.style.inline && !child.has("aria-label") && !child.has("alt") { "" } else { " " };
            name.extend([gap, &child.name_within(named, false), gap]);
        }
        name + &self.style.generated.1
    }

    /// What this node adds to the name of `named`. A referenced node counts even when it is hidden.
    fn name_within(self, named: Self, referenced: bool) -> String {
        let is_hidden = self.style.hidden || self.is("aria-hidden", "true");
        if !referenced && (is_hidden || self == named) {
            return String::new();
        }
        if self.is_text() {
            return self.text.clone();
        }
        if self != named && self.role().is_field() && !self.role().is_toggle() {
            return self.held_text();
        }
        let content = || filled(self.content_name(named));
        let title = || self.filled_attribute("title").filter(|_| referenced || self.role() != Role::Generic);
        self.given_name(named, false).or_else(content).or_else(title).unwrap_or_default()
    }

    /// The visible elements that label it, by `<label>`, `<legend>` or `aria-labelledby`.
    pub fn captions(self) -> impl Iterator<Item = Self> {
        let legend = self.children().filter(|child| child.tag == "legend").take(1);
        let outside = self.references("aria-labelledby").filter(move |part| !self.contains(*part));
        self.labels().chain(legend).chain(outside).filter(|caption| !caption.text().is_empty())
    }

    /// What it is called: its accessible name, each caption, and the text on it unless that is its value.
    pub fn names(self) -> Vec<String> {
        let mut names = vec![self.accessible_name()];
        names.extend(self.filled_attribute("aria-label"));
        names.extend(self.captions().map(|caption| caption.text().into()));
        if self.is_control() && self.role().is_named_by_content() || self.role() == Role::Generic {
            names.push(self.text().into());
        }
        names.retain(|name| !name.is_empty());
        names.dedup();
        names
    }

    /// What else a person might call it, when no name fits.
    pub fn nicknames(self) -> Vec<String> {
        let hints = ["placeholder", "title", "aria-placeholder", "data-placeholder", "data-tooltip", "label"];
        let mut names: Vec<String> = hints.iter().filter_map(|name| self.filled_attribute(name)).collect();
        // A label often goes on with a hint or a price, in an element of its own.
        names.extend(self.captions().filter_map(|caption| Some(caption.texts().next()?.text().into())));
        names.extend(self.referenced_parts().into_iter().take(1));
        if let Some(id) = self.attribute("id").filter(|_| self.role().is_field()) {
            names.extend(self.ancestors().take(4).find_map(|up| up.unrendered_text(&format!("for {id}"))));
        }
        if self.role() == Role::Combobox {
            names.push(self.text().into());
        }
        if !self.role().is_field() && self.text().chars().filter(|letter| letter.is_alphanumeric()).count() < 2 {
            names.extend(self.icon_names());
        }
        names
    }

    /// One name to show for it.
    pub fn display_name(self) -> String {
        let caption = || Some(self.captions().next()?.text().into());
        let is_unlabelled =
            || self.role().is_field() && self.given_name(self, true).is_none() && !self.has("aria-labelledby");
        let beside = || is_unlabelled().then(|| self.text_beside()).flatten();
        let named = || self.names().into_iter().chain(self.nicknames()).next();
        caption().or_else(beside).or_else(named).unwrap_or_else(|| self.text().into())
    }

    /// The text that a person takes for an unlabelled field's label: after a tick box, before anything else.
    fn text_beside(self) -> Option<String> {
        let is_landmark = |node: &Self| node.is_visible() && (node.is_control() || node.is_text()) && *node != self;
        let is_filled = |node: &Self| !node.is_text() || node.text().chars().any(char::is_alphanumeric);
        let outer = if self.role().is_toggle() { self } else { self.widget_box() };
        let around = self.ancestors().take(6).last()?.subtree().filter(is_landmark).filter(is_filled);
        let before = around.clone().rfind(|node| node.index < outer.index && !node.contains(self));
        let after = around.clone().find(|node| node.index > self.index).filter(|_| self.role().is_toggle());
        let is_label = |node: &Self| {
            let is_taken = |up: Self| {
                let is_other_content =
                    matches!(up.role(), Role::ListItem | Role::Status | Role::Alert) && !up.contains(self);
                is_other_content || up.is_control() || up.role() == Role::Heading || up.labelled_control().is_some()
            };
            node.is_text() && node.bounds().distance(outer.bounds()) < 200.0 && !node.ancestors().any(is_taken)
        };
        let mut labels = after.into_iter().chain(before).filter(is_label);
        let line = self.surface().unwrap_or(self).bounds();
        let beside = labels.clone().find(|label| label.bounds().shares_line_with(line));
        Some(beside.or(labels.next())?.text().into())
    }

    /// The words in its markup that hint at its purpose: classes, ids, test ids and icons' file names.
    pub fn hints(self) -> String {
        let mut hints = String::new();
        for node in self.subtree().take(8) {
            for (name, value) in &node.attributes {
                let value = match name.as_str() {
                    "class" | "id" | "name" | "part" | "icon" | "data-icon" | "data-testid" | "data-action" => value,
                    "src" | "href" | "xlink:href" if node.tag != "a" && !value.starts_with("data:") => {
                        value.rsplit(['/', '#']).next().unwrap_or_default()
                    }
                    _ => continue,
                };
                hints.extend([&words_of(value), " "]);
            }
        }
        hints
    }

    /// Everything that says what it does, folded: its names, its glyph and its hints.
    pub fn clues(self) -> String {
        let inner = self
            .subtree()
            .take(8)
            .flat_map(|node| [node.filled_attribute("aria-label"), node.filled_attribute("title")]);
        let names: Vec<String> = self.names().into_iter().chain(inner.flatten()).collect();
        format!("{} {} {}", fold(&names.join(" ")), fold(&self.glyph()), self.hints())
    }

    /// The text that its styles draw.
    pub fn glyph(self) -> String {
        self.subtree()
            .take(8)
            .flat_map(|node| [&*node.facts().style.generated.0, &node.facts().style.generated.1])
            .collect()
    }

    /// Whether this text is an icon's name, such as `arrow_drop_down`, which an icon font draws as the picture.
    pub fn is_ligature(self) -> bool {
        let is_icon = |holder: Self| {
            let classes = words_of(holder.attribute("class").unwrap_or_default());
            holder.size() == 2 && classes.split(' ').any(|word| matches!(word, "icon" | "icons" | "symbols"))
        };
        self.text().bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') && self.parent().is_some_and(is_icon)
    }

    fn icon_names(self) -> Vec<String> {
        let hints = self.hints();
        let mut words: Vec<&str> = hints.split(' ').filter(|word| !word.is_empty()).collect();
        words.dedup();
        let meaning =
            |entry: &&str| words.iter().find_map(|word| entry.strip_prefix(word)?.strip_prefix('=').map(String::from));
        let mut names: Vec<String> = Words::Icon.phrases().iter().filter_map(meaning).collect();
        let is_icon = |class: &&str| Words::IconNoise.occur_in_words(&words_of(class));
        let classes =
            self.subtree().take(8).flat_map(|node| node.facts().attribute("class").unwrap_or_default().split(' '));
        for class in classes.filter(is_icon) {
            let words = words_of(class);
            let telling: Vec<_> = words
                .split(' ')
                .filter(|word| !Words::IconNoise.include(word) && (word.len() > 1 || *word == "x"))
                .collect();
            names.extend(filled(telling.join(" ")));
        }
        names.extend(filled(self.glyph()));
        names
    }
}

fn filled(text: String) -> Option<String> {
    (!text.trim().is_empty()).then_some(text)
}
