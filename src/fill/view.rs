//! A fill, and one look at the page during it.

use std::rc::Rc;

use super::read::options::{Before, fits, is_remark, offered, ok_button};
use super::read::{Gap, Reading, field_at, gap, is_unseen, suggestion};
use super::want::{Want, Way};
use crate::browser::{Contact, Halt, LookOptions};
use crate::guard::Floods;
use crate::page::{Field, Fit, Found, Locator, NodeId, NodeRef, Observation, label_key, quote};

#[derive(Debug)]
pub struct Job {
    pub node: NodeId,
    pub locator: Locator,
    pub want: Want,
    pub sequel: Sequel,
    /// The way that worked before.
    pub way: Option<Way>,
    /// The value was put in before, and did not stay.
    pub is_refill: bool,
    /// How often the page has been about to send another value in its place, while the field looked right.
    pub contradictions: u8,
    pub page: Rc<Observation>,
    pub options: LookOptions,
    pub floods: Floods,
    pub now: u32,
    pub patience_ms: u32,
}

/// The step after the fill, which may be the user's own way of choosing a suggestion.
#[derive(Debug, PartialEq)]
pub enum Sequel {
    Key,
    Click(String),
    Other,
}

/// A `String` is the rest of a sentence that begins with the field's name.
pub enum Trouble {
    Halt(Halt),
    /// The gesture did not reach the field, and the fill can be tried again.
    Contact(Contact),
    /// This way did not put the value in. Another may.
    Unmet(String),
    /// The field has shown that it does not take the value.
    Refused(String),
}

pub type Done<T = ()> = Result<T, Trouble>;

/// For a way that another tries as a part of its own.
pub fn has_worked(done: Done) -> Done<bool> {
    if let Err(Trouble::Unmet(_)) = done { Ok(false) } else { done.map(|()| true) }
}

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

#[derive(Clone)]
pub struct View<'a> {
    pub job: &'a Job,
    pub page: Rc<Observation>,
    pub before: Rc<Before>,
    pub now: u32,
    /// The page is waiting for an answer to something that this fill set off.
    pub is_loading: bool,
    /// The option or day that was clicked last.
    pub picked: Option<NodeId>,
}

impl View<'_> {
    /// The same element, or the one that has taken its place.
    pub fn field(&self) -> Option<Field<'_>> {
        // A field that has gone is not replaced by one with a longer name.
        let name = || self.job.page.get(self.job.node).map(NodeRef::display_name);
        let is_alike = |found: &Found| !found.is_partial || Some(found.nodes[0].display_name()) == name();
        let only = || self.job.locator.find(&self.page).filter(|found| found.nodes.len() == 1).filter(is_alike);
        let same = self.page.get(self.job.node).filter(|node| node.is_visible() || node.surface().is_some());
        same.or_else(|| Some(only()?.nodes[0])).map(field_at)
    }

    pub fn require(&self) -> Done<Field<'_>> {
        self.field().ok_or(Trouble::Contact(Contact::Missed))
    }

    pub fn gap(&self) -> Gap {
        self.field().map_or(Gap::Unreadable, |field| gap(&field, &self.job.want))
    }

    pub fn shown(&self) -> Option<String> {
        Some(Reading::of(&self.field()?, &self.job.want).to_string())
    }

    pub fn mismatch(&self) -> String {
        let wanted = quote(&self.job.want.to_string());
        match self.shown().filter(|shown| !shown.is_empty()) {
            _ if self.field().is_some_and(|field| is_unseen(&field, &self.job.want)) => {
                "will not hold the value".into()
            }
            Some(shown) => format!("will not hold {wanted}: it shows {}", quote(&shown)),
            None => format!("will not hold {wanted}"),
        }
    }

    /// Ends a way, which has worked or not.
    pub fn met_if(&self, is_met: bool) -> Done {
        if is_met { Ok(()) } else { self.require().and(Err(Trouble::Unmet(self.mismatch()))) }
    }

    pub fn takes_free_text(&self) -> bool {
        self.job.sequel == Sequel::Key
            || self.field().is_some_and(|field| suggestion::is_search(field.node, &self.job.locator.name))
    }

    /// All the lines of the field's list, even such as "No results".
    pub fn lines(&self) -> Vec<NodeRef<'_>> {
        self.field().map(|field| offered(&field, &self.before)).unwrap_or_default()
    }

    pub fn options(&self) -> Vec<NodeRef<'_>> {
        let is_wanted = |line: NodeRef| self.job.want.items().iter().any(|item| label_key(item) == line.folded());
        self.lines().into_iter().filter(|line| !is_remark(*line) || is_wanted(*line)).collect()
    }

    pub fn offers(&self, item: &str) -> Option<Fit> {
        fits(&self.options(), item)
    }

    /// The key of each chip, with its button. A picker's own caption may have an icon beside it too.
    pub fn chips(&self) -> Vec<(String, NodeRef<'_>)> {
        let chips = self.field().into_iter().flat_map(|field| field.chips());
        let chips = chips.map(|(text, remover)| (label_key(text.text()), remover));
        chips.filter(|(key, _)| *key != label_key(&self.job.locator.name)).collect()
    }

    /// An entry that has come, and taken the focus, since the fill began.
    pub fn new_entry(&self) -> Option<NodeRef<'_>> {
        self.page.focus().filter(|entry| entry.accepts_typing() && self.before.lacks(*entry))
    }

    pub fn ok_button(&self) -> Option<NodeRef<'_>> {
        ok_button(&self.page, &self.before, self.picked)
    }
}
