//! Layers: the parts of a page that float above the rest.

use crate::page::{NodeRef, Observation, Position, Role, Words, words_of};

impl<'a> NodeRef<'a> {
    /// Taken out of the page's flow, so that it can lie over other things.
    pub fn floats(self) -> bool {
        matches!(self.style.position, Position::Fixed | Position::Absolute) || self.modal
    }

    /// Whether it is in something that floats and that lies inside `outer`, such as a select's own open list.
    pub fn is_in_popup_of(self, outer: Self) -> bool {
        let hangs_out = |node: Self| node.floats() && !outer.rect.contains(node.bounds().centre());
        self.lineage().take_while(|node| *node != outer).any(hangs_out)
    }

    pub fn fills_viewport(self) -> bool {
        let viewport = self.page.root().rect;
        self.rect.intersection(viewport).area() >= 0.85 * viewport.area()
    }

    /// The dialog, menu or other floating box that holds it. An application's fixed shell is no such thing: it
    /// fills the window and has nothing behind it.
    pub fn layer(self) -> Option<Self> {
        let is_layer = |node: &Self| {
            let is_backed = || node.page.root().folded().len() > node.folded().len();
            matches!(node.role(), Role::Dialog | Role::Menu)
                || (node.floats() && (!node.fills_viewport() || is_backed()))
        };
        let layers = self.lineage().filter(is_layer);
        let is_fixed = |node: &Self| node.role() == Role::Dialog || node.style.position == Position::Fixed;
        layers.clone().find(is_fixed).or(layers.last())
    }

    /// The site's own header, menu, side bar or footer, if it is in one.
    pub fn landmark(self) -> Option<Self> {
        let is_content = |up: Self| matches!(&*up.tag, "main" | "article" | "section" | "form" | "dialog");
        self.lineage().find(|node| match &*node.tag {
            "nav" | "aside" => true,
            "header" | "footer" => !node.ancestors().any(is_content),
            _ => ["banner", "navigation", "complementary", "contentinfo"].iter().any(|role| node.is("role", role)),
        })
    }

    pub fn talks_of_cookies(self) -> bool {
        let is_named_so = |node: Self| {
            ["id", "class"]
                .iter()
                .filter_map(|name| node.facts().attribute(name))
                .any(|value| Words::Cookies.occur_in_words(&words_of(value)))
        };
        // A long dialog may mention cookies in passing; a banner begins with them.
        let opening = &self.folded()[..self.folded().floor_char_boundary(1200)];
        Words::Cookies.occur_in(opening) || self.subtree().take(4).any(is_named_so)
    }

    /// A consent banner or a promotion: something that the site wants, and the task does not.
    pub fn is_solicitation(self) -> bool {
        self.talks_of_cookies() || Words::Offer.occur_in(self.folded())
    }
}

impl Observation {
    /// The outermost dialogs and fixed boxes on the screen.
    pub fn fixed_layers(&self) -> Vec<NodeRef<'_>> {
        let mut layers: Vec<NodeRef> = Vec::new();
        for node in self.nodes().filter(|node| node.style.position == Position::Fixed || node.role() == Role::Dialog) {
            let is_outermost = !layers.last().is_some_and(|last| last.contains(node));
            if is_outermost && node.is_on_screen() && node.layer().is_some() {
                layers.push(node);
            }
        }
        layers
    }
}
