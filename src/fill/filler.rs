//! What every way works with: gestures, and fresh looks.

use std::ops::Deref;
use std::rc::Rc;

use super::read::Gap;
use super::read::options::Before;
use super::view::{Done, Job, Trouble, View};
use crate::browser::{Assignment, Browser, Contact, Gesture, Grip, Happening, Typing};
use crate::guard::is_in_motion;
use crate::page::{Field, NodeId, NodeRef, Point};
use crate::task::{Key, Text};
use crate::timing::{HEARING_MS, QUIET_MS};

/// How long a page gets to show what it was just told.
pub const REACTION_MS: u32 = 600;
const LOOK_GAP_MS: u32 = 30;

/// It dereferences to its latest [`View`].
pub struct Filler<'a, B> {
    pub view: View<'a>,
    browser: &'a mut B,
    /// The last gesture was to open the field. Another click would close it, or press a button twice.
    pub has_opened: bool,
    /// The page's scripts have nothing due before this, and it last changed or was answered at that.
    idle_until: u32,
    changed_at: u32,
}

impl<'a, B: Browser> Filler<'a, B> {
    pub fn new(job: &'a Job, browser: &'a mut B) -> Self {
        let (page, before) = (job.page.clone(), Rc::new(Before::of(&job.page)));
        let view = View { job, page, before, now: job.now, is_loading: false, picked: None };
        Self { view, browser, has_opened: false, idle_until: 0, changed_at: job.now }
    }

    pub async fn look(&mut self) -> Done<View<'a>> {
        let look = self.browser.look(&self.view.job.options).await?;
        let (mut open, mut floods) = (Vec::new(), self.job.floods.clone());
        for happened in &look.news.happenings {
            match &happened.what {
                Happening::Input => floods.input(),
                Happening::Sent(request) if floods.sent(request, happened.at) => {}
                Happening::Sent(request) if !request.is_analytics && request.expects_answer() => {
                    open.push((&request.id, happened.at))
                }
                Happening::Answered { id, .. } => open.retain(|(open, _)| *open != id),
                _ => {}
            }
        }
        if self.is_loading || !Rc::ptr_eq(&look.page, &self.page) {
            self.changed_at = look.news.now + if self.is_loading { HEARING_MS } else { 0 };
        }
        self.idle_until = look.news.now + look.idle_ms;
        self.view.is_loading = open.last().is_some_and(|(_, sent_at)| look.news.now - sent_at < self.job.patience_ms);
        (self.view.page, self.view.now) = (look.page, look.news.now);
        Ok(self.view.clone())
    }

    /// Looks until `test` holds, for `ms` or for as long as the page is loading.
    pub async fn until(&mut self, ms: u32, test: impl Fn(&View) -> bool) -> Done<bool> {
        self.watch(ms, false, test).await
    }

    /// The same for what may well never come. It is not waited for on a page that has nothing left to do.
    pub async fn in_case(&mut self, ms: u32, test: impl Fn(&View) -> bool) -> Done<bool> {
        self.watch(ms, true, test).await
    }

    async fn watch(&mut self, ms: u32, ends_when_idle: bool, test: impl Fn(&View) -> bool) -> Done<bool> {
        let began_at = self.look().await?.now;
        let mut deadline = began_at + ms;
        while !test(self) {
            if self.is_loading && self.now - began_at < self.job.patience_ms {
                deadline = deadline.max(self.now + REACTION_MS / 2);
            }
            let is_still = !self.is_loading && self.now >= self.changed_at.max(began_at) + QUIET_MS;
            let is_idle = || is_still && self.idle_until >= deadline && !is_in_motion(&self.page);
            if self.now >= deadline || (ends_when_idle && is_idle()) {
                return Ok(false);
            }
            self.browser.wait(if is_still { LOOK_GAP_MS } else { QUIET_MS }).await;
            self.look().await?;
        }
        Ok(true)
    }

    pub async fn until_field(&mut self, ms: u32, test: impl Fn(&Field) -> bool) -> Done<bool> {
        self.until(ms, |view| view.field().is_some_and(|field| test(&field))).await
    }

    pub async fn until_still(&mut self) -> Done {
        self.until(REACTION_MS, |view| !is_in_motion(&view.page)).await.map(drop)
    }

    /// Waits for the field to come as near to the value as `gap`.
    pub async fn confirm(&mut self, gap: Gap) -> Done {
        let is_met = self.until(2 * REACTION_MS, |view| view.gap() <= gap).await?;
        self.met_if(is_met)
    }

    pub async fn holds_unseen(&mut self, fields: &[NodeId]) -> Done<bool> {
        self.look().await?;
        Ok(self.browser.holds(fields, &self.view.job.want.text()).await?)
    }

    pub async fn perform(&mut self, gesture: Gesture) -> Done {
        self.has_opened = false;
        match self.browser.perform(gesture).await? {
            Contact::Made | Contact::Unconfirmed => Ok(()),
            contact => Err(Trouble::Contact(contact)),
        }
    }

    pub async fn click(&mut self, node: NodeRef<'_>) -> Done {
        self.perform(Gesture::click(Grip::on(node))).await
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

    pub async fn assign(&mut self, node: NodeRef<'_>, value: Assignment) -> Done {
        self.perform(Gesture::Assign { node: node.id, value }).await
    }

    pub async fn scroll(&mut self, node: NodeRef<'_>, y: f32) -> Done {
        self.perform(Gesture::Scroll { node: node.id, by: Point { x: 0.0, y } }).await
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
    pub async fn replace(&mut self, text: impl Into<Text>, style: Typing, is_empty: bool, within: NodeId) -> Done {
        let text = text.into();
        let is_blank = !text.has_secret() && text.to_string().is_empty();
        if !is_empty {
            self.press("Control+a", 1, within).await?;
            if is_blank || style != Typing::Keys {
                self.press("Backspace", 1, within).await?;
            }
        }
        if is_blank { Ok(()) } else { self.perform(Gesture::Type { text, style, within }).await }
    }

    /// Clicks into a text entry, and returns the entry that then has the focus.
    pub async fn enter(&mut self, entry: NodeRef<'_>) -> Done<NodeId> {
        if !entry.focused {
            self.click(entry).await?;
        }
        let (page, place) = (self.look().await?.page, entry.widget_box().bounds());
        let is_replaced = page.get(entry.id).is_none_or(|old| old.surface().is_none());
        let is_here = |focus: &NodeRef| focus.id == entry.id || (is_replaced && focus.rect.overlaps(place));
        match page.focus().filter(|focus| focus.is_text_entry()).filter(is_here) {
            Some(focus) => Ok(focus.id),
            None => self.perform(Gesture::Focus(entry.id)).await.map(|()| entry.id),
        }
    }
}

impl<'a, B> Deref for Filler<'a, B> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}
