//! What every fill works with: gestures, fresh looks, and the field that it is about.

use std::rc::Rc;

use super::{Job, Sequel, field_at, holds, suggestion};
use crate::browser::{Browser, Contact, Gesture, Grip, Halt, Happening, Typing};
use crate::page::{Field, NodeId, NodeRef, Observation, quote};
use crate::task::{Key, Text};

/// How long a page gets to show what it was just told.
pub const REACTION_MS: u32 = 600;
const LOOK_GAP_MS: u32 = 30;

pub enum Trouble {
    Halt(Halt),
    /// The gesture did not reach the field, and the fill can be tried again.
    Contact(Contact),
    /// The rest of a sentence that begins with the field's name.
    Refused(String),
}

pub type Done<T = ()> = Result<T, Trouble>;

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

pub struct Filler<'a, D> {
    pub job: &'a Job,
    browser: &'a mut D,
    pub page: Rc<Observation>,
    pub now: u32,
    /// When the youngest open request of this fill was sent.
    open_request: Option<u32>,
    /// The field has been clicked to open it. A second click would close it, or press a button twice.
    pub has_opened: bool,
    /// The option or day that was clicked last.
    pub picked: Option<NodeId>,
}

impl<'a, D: Browser> Filler<'a, D> {
    pub fn new(job: &'a Job, browser: &'a mut D) -> Self {
        Self { job, browser, page: job.page.clone(), now: job.now, open_request: None, has_opened: false, picked: None }
    }

    /// The field in `page`: the same element, or the one that has taken its place.
    pub fn field<'p>(&self, page: &'p Observation) -> Option<Field<'p>> {
        let replacement =
            || self.job.locator.find(page).filter(|found| found.nodes.len() == 1).map(|found| found.nodes[0]);
        page.get(self.job.node)
            .filter(|node| node.is_visible() || node.surface().is_some())
            .or_else(replacement)
            .map(field_at)
    }

    pub fn require<'p>(&self, page: &'p Observation) -> Done<Field<'p>> {
        self.field(page).ok_or(Trouble::Contact(Contact::Missed))
    }

    pub fn takes_free_text(&self) -> bool {
        self.job.sequel == Sequel::Key
            || self.field(&self.page).is_some_and(|field| suggestion::is_search(field.node, &self.job.locator.name))
    }

    pub async fn look(&mut self) -> Done<Rc<Observation>> {
        let look = self.browser.look(&self.job.options).await?;
        let mut open = Vec::new();
        for happened in &look.news.happenings {
            match &happened.what {
                Happening::Sent(request) if !request.is_analytics && request.expects_answer() => {
                    open.push((&request.id, happened.at))
                }
                Happening::Answered { id, .. } => open.retain(|(open, _)| *open != id),
                _ => {}
            }
        }
        self.open_request = open.last().map(|(_, at)| *at);
        (self.page, self.now) = (look.page, look.news.now);
        Ok(self.page.clone())
    }

    /// Whether the page is waiting for an answer to something that this fill set off.
    pub fn is_loading(&self) -> bool {
        self.open_request.is_some_and(|sent_at| self.now - sent_at < self.job.patience_ms)
    }

    /// Looks until `test` holds, for `ms` or for as long as the page is loading.
    pub async fn until(&mut self, ms: u32, mut test: impl FnMut(&Self, &Observation) -> bool) -> Done<bool> {
        let mut began_at = None;
        let mut deadline = 0;
        loop {
            let page = self.look().await?;
            if test(self, &page) {
                return Ok(true);
            }
            let began_at = *began_at.get_or_insert(self.now);
            deadline = deadline.max(began_at + ms);
            if self.is_loading() && self.now - began_at < self.job.patience_ms {
                deadline = deadline.max(self.now + REACTION_MS / 2);
            }
            if self.now >= deadline {
                return Ok(false);
            }
            self.browser.wait(LOOK_GAP_MS).await;
        }
    }

    pub async fn until_field(&mut self, ms: u32, test: impl Fn(&Field) -> bool) -> Done<bool> {
        self.until(ms, |filler, page| filler.field(page).is_some_and(|field| test(&field))).await
    }

    /// Waits for the field to hold the value, and says what it holds instead.
    pub async fn confirm(&mut self) -> Done {
        let want = &self.job.want;
        if self.until_field(2 * REACTION_MS, |field| holds(field, want)).await? { Ok(()) } else { Err(self.mismatch()) }
    }

    pub fn mismatch(&self) -> Trouble {
        let Some(field) = self.field(&self.page) else { return Trouble::Contact(Contact::Missed) };
        Trouble::Refused(match super::shown(&field, &self.job.want) {
            _ if super::is_unseen(&field, &self.job.want) => "will not hold the value".into(),
            shown if shown.is_empty() => format!("will not hold {}", quote(&self.job.want.to_string())),
            shown => format!("will not hold {}: it shows {}", quote(&self.job.want.to_string()), quote(&shown)),
        })
    }

    pub async fn perform(&mut self, gesture: Gesture) -> Done {
        match self.browser.perform(gesture).await? {
            Contact::Made | Contact::Unconfirmed => Ok(()),
            contact => Err(Trouble::Contact(contact)),
        }
    }

    pub async fn click(&mut self, node: NodeRef<'_>) -> Done {
        self.perform(Gesture::Click { grip: Grip::on(node), count: 1 }).await
    }

    /// Clicks something in a list that may still be moving or being redrawn, and says whether the click landed.
    pub async fn try_click(&mut self, node: NodeRef<'_>) -> Done<bool> {
        match self.click(node).await {
            Err(Trouble::Contact(Contact::Missed | Contact::Covered(_))) => {
                self.browser.wait(2 * LOOK_GAP_MS).await;
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }

    pub async fn press(&mut self, key: &str, times: u32, within: NodeId) -> Done {
        let key = Key::parse(key).expect("a key's name");
        self.perform(Gesture::Press { key, times, within: Some(within) }).await
    }

    /// The page's script hears the key, but nothing is typed and no form is submitted.
    pub async fn press_mutely(&mut self, key: Key, within: NodeId) -> Done {
        self.perform(Gesture::Press { key: Key { is_mute: true, ..key }, times: 1, within: Some(within) }).await
    }

    /// Puts `text` in the place of all that the focused field holds.
    pub async fn replace(&mut self, text: &Text, style: Typing, is_empty: bool, within: NodeId) -> Done {
        let is_blank = !text.has_secret() && text.to_string().is_empty();
        if !is_empty {
            self.press("Control+a", 1, within).await?;
            if is_blank || style != Typing::Keys {
                self.press("Backspace", 1, within).await?;
            }
        }
        if is_blank { Ok(()) } else { self.perform(Gesture::Type { text: text.clone(), style, within }).await }
    }

    /// Clicks into a text entry, and returns the entry that then has the focus.
    pub async fn enter(&mut self, entry: NodeRef<'_>) -> Done<NodeId> {
        if !entry.focused {
            self.click(entry).await?;
        }
        let page = self.look().await?;
        let place = entry.widget_box().bounds();
        let is_here = |focus: &NodeRef| {
            focus.id == entry.id
                || (page.get(entry.id).is_none_or(|old| old.surface().is_none()) && focus.rect.overlaps(place))
        };
        if let Some(focus) = page.focus().filter(|focus| focus.is_text_entry()).filter(is_here) {
            return Ok(focus.id);
        }
        self.perform(Gesture::Focus(entry.id)).await?;
        Ok(entry.id)
    }

    pub async fn holds_unseen(&mut self, fields: &[NodeId]) -> Done<bool> {
        self.look().await?;
        Ok(self.browser.holds(fields, &self.job.want.text()).await?)
    }
}
