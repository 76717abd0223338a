//! Chips: chosen values that each have a button of their own to remove them.

use crate::page::{Field, NodeRef, Role, Words, has_phrase};

impl<'a> Field<'a> {
    /// The text of each chip, with its button.
    pub fn chips(&self) -> Vec<(NodeRef<'a>, NodeRef<'a>)> {
        let widget = self.node.widget_box();
        let texts = widget.texts().filter(|text| !text.is_in_popup_of(widget));
        let inside = texts.filter_map(|text| Some((text, self.remover_of(text, widget)?)));
        inside.chain(self.chips_beside()).collect()
    }

    /// Those above or below the box that is typed into. Only a button that is pressed, or says that it removes, makes a chip there.
    pub(in crate::page) fn chips_beside(&self) -> Vec<(NodeRef<'a>, NodeRef<'a>)> {
        let widget = self.node.widget_box();
        let labelled = self.node.captions().next().map(|caption| caption.common_ancestor(widget));
        let is_own = |wrapper: &NodeRef| {
            let is_other = |node: NodeRef| {
                node.role() == Role::Heading
                    || (node.is_usable_field() && !widget.contains(node) && !node.is_in_popup_of(*wrapper))
            };
            self.node.accepts_typing() && wrapper.rect.height <= 240.0 && !wrapper.subtree().any(is_other)
        };
        let unlabelled = || widget.ancestors().take(3).take_while(is_own).last();
        let Some(wrapper) = labelled.or_else(unlabelled).filter(is_own) else { return Vec::new() };
        let chip = |text: NodeRef<'a>| {
            let names_it = |button: &NodeRef| {
                let tip =
                    crate::page::fold(button.attribute("aria-label").or(button.attribute("title")).unwrap_or_default());
                has_phrase(&tip, text.folded()) && !Words::Remove.occur_in(text.folded())
            };
            if let Some(toggle) = text.control().filter(|it| it.is("aria-pressed", "true")) {
                return Some((text, toggle));
            }
            let remover = text.control().filter(names_it).or_else(|| self.remover_of(text, wrapper))?;
            let is_small = text.bounds().distance(remover.bounds()) < 24.0;
            (is_small && Words::Remove.occur_in(&remover.clues())).then_some((text, remover))
        };
        let is_apart = |text: &NodeRef| {
            !widget.contains(*text)
                && !text.is_in_popup_of(wrapper)
                && !self.node.captions().any(|it| it.contains(*text))
        };
        wrapper.texts().filter(is_apart).filter_map(chip).collect()
    }

    fn remover_of(&self, text: NodeRef<'a>, within: NodeRef) -> Option<NodeRef<'a>> {
        let is_chip =
            |up: &NodeRef| *up != within && !up.contains(self.node) && up.texts().filter(is_word).count() == 1;
        let chip = text.ancestors().take_while(is_chip).last().filter(|_| is_word(&text))?;
        let is_remover = |part: &NodeRef| {
            let is_small = part.is_visible() && part.bounds().width <= 40.0 && !part.is_text() && !part.contains(text);
            is_small
                && (part.invites_click()
                    || part.tag == "svg"
                    || Words::Remove.occur_in(&part.clues())
                    || Words::CloseIcon.include(part.folded()))
        };
        let mut removers = chip.subtree().filter(is_remover);
        removers.clone().find(|part| Words::Remove.occur_in(&part.clues())).or_else(|| removers.next_back())
    }
}

fn is_word(text: &NodeRef) -> bool {
    text.text().chars().any(char::is_alphanumeric) && !Words::CloseIcon.include(text.folded()) && !text.is_ligature()
}
