//! The [`Driver`] for a real page.

use std::cell::RefCell;
use std::rc::Rc;

use super::frames::{Frames, ask};
use super::worker::Worker;
use crate::browser::{Assignment, Browser, Capture, Contact, Gesture, Grip, Halt, Look, LookOptions};
use crate::hosts::content_script::frame::{dom, mutations};
use crate::page::{NodeId, Observation, Point, SecretFields, Snapshot};
use crate::plan::{Briefing, Consultation, Order, Shown};
use crate::proof::{Evidence, Witness};
use crate::protocol::page::{FrameCall, FrameReply, Input, InputGuard, PageCall, Screen, Scroll};
use crate::run::{Ask, Driver, Journal, Lists};
use crate::task::Text;

/// Even a page that never stops changing gets this long between looks, and as long again as a look takes.
const BREATH_MS: u32 = 10;

thread_local! {
    /// They outlast a run, since the next may go on in this document.
    static SECRET_FIELDS: RefCell<SecretFields> = RefCell::default();
}

pub struct PageDriver {
    pub worker: Worker,
    pub frames: Frames,
    pub pointer: Option<Point>,
    focused_frame: u32,
    has_secrets: bool,
    look_ms: u32,
    page: Rc<Observation>,
    checkpointed: Lists,
}

impl PageDriver {
    pub fn new(epoch: u32, has_secrets: bool) -> Self {
        Self {
            worker: Worker::new(epoch),
            frames: Frames::default(),
            pointer: None,
            focused_frame: 0,
            has_secrets,
            look_ms: 0,
            page: Rc::default(),
            checkpointed: Lists::default(),
        }
    }

    pub async fn input(&self, frame: u32, input: Input) -> Result<Contact, Halt> {
        Ok(self
            .worker
            .call_once(|reply| PageCall::Input { frame, input, reply })
            .await?
            .unwrap_or(Contact::Unconfirmed))
    }

    async fn conceal(&self, page: &mut Snapshot, secrets: &[String]) -> Result<(), Halt> {
        let mut places: Vec<&mut String> = vec![&mut page.url];
        for node in page.nodes.iter_mut().map(Rc::make_mut) {
            places.extend(node.choices.iter_mut().map(|choice| &mut choice.label));
            places.extend(node.attributes.iter_mut().filter(|(name, _)| name == "aria-label").map(|(_, value)| value));
            places
                .extend(node.value.as_mut().into_iter().chain([&mut node.text]).filter(|text| !text.trim().is_empty()));
        }
        let texts = places.iter().map(|text| text.to_string()).collect();
        let concealed = self.worker.call(|reply| PageCall::Conceal { secrets: secrets.to_vec(), texts, reply }).await?;
        places.into_iter().zip(concealed).for_each(|(place, text)| *place = text);
        Ok(())
    }

    async fn screen(&mut self) -> Result<Screen, Halt> {
        let (mut snapshot, _) = self.frames.snapshot(&self.worker, &LookOptions::default()).await?;
        SECRET_FIELDS.with_borrow_mut(|fields| fields.conceal(&mut snapshot));
        let page = Observation::new(snapshot, Vec::new());
        let shown = page.nodes().filter(|node| node.rect.overlaps(page.root().rect));
        let written = shown.clone().filter(|node| node.is_text() || node.value.is_some() || node.tag == "select");
        let texts = written.map(|node| (if node.is_text() { node.text.clone() } else { node.held_text() }, node.rect));
        let hidden = shown.filter(|node| (node.window.is_some() && node.size() == 1) || node.is_secret);
        Ok(Screen { viewport: page.root().rect, texts: texts.collect(), hidden: hidden.map(|it| it.rect).collect() })
    }
}

impl Browser for PageDriver {
    async fn look(&mut self, options: &LookOptions) -> Result<Look, Halt> {
        if options.rest_ms > 0 {
            dom::sleep(options.rest_ms.saturating_sub(mutations::still_ms())).await;
        }
        let (began_at, still_ms) = (js_sys::Date::now(), mutations::still_ms());
        let (mut snapshot, foreign) = self.frames.snapshot(&self.worker, options).await?;
        SECRET_FIELDS.with_borrow_mut(|fields| fields.conceal(&mut snapshot));
        if !options.secrets.is_empty() {
            self.conceal(&mut snapshot, &options.secrets).await?;
        }
        let idle_ms = snapshot.idle_ms;
        if !self.page.is_of(&snapshot, &foreign) {
            self.page = Observation::new(snapshot, foreign).into();
        }
        let page = self.page.clone();
        self.focused_frame = page.focus().map_or(0, |focus| focus.id.frame);
        self.look_ms = (js_sys::Date::now() - began_at) as u32;
        // After the page, so that whatever the page shows has its request in the news.
        let news = self.worker.call(|reply| PageCall::News { heard: options.heard, reply }).await?;
        // Mutations in other frames are not heard here.
        let is_still = !mutations::has_changed() && self.frames.is_empty();
        let idle_ms = if mutations::has_changed() || page.loading { 0 } else { idle_ms };
        Ok(Look { page, news, still_ms: if is_still { still_ms } else { 0 }, idle_ms })
    }

    async fn wait(&mut self, ms: u32) {
        let breath = ms.min(BREATH_MS.max(self.look_ms));
        dom::sleep(breath).await;
        if ms > breath {
            mutations::changed_or(ms - breath).await;
        }
    }

    async fn perform(&mut self, gesture: Gesture) -> Result<Contact, Halt> {
        let made = |aimed: Result<Point, Contact>| aimed.err().unwrap_or(Contact::Made);
        if let Gesture::Type { text, within: node, .. } | Gesture::Assign { node, value: Assignment::Value(text) } =
            &gesture
        {
            SECRET_FIELDS.with_borrow_mut(|fields| fields.enter(*node, text.to_string(), text.has_secret()));
        }
        match gesture {
            Gesture::Reveal(grip) => self.aim(grip, Scroll::IfNeeded).await.map(made),
            Gesture::Point(grip) => self.point_at(grip).await.map(made),
            Gesture::Leave => {
                self.move_to(0, Point { x: 0.0, y: dom::viewport().height / 2.0 }).await?;
                Ok(ask(&self.worker, self.focused_frame, FrameCall::Focus(None)).await?.contact())
            }
            Gesture::Click { grip, count, chord } => self.click(grip, |at| Input::Click { at, count, chord }).await,
            Gesture::Choose { grip, files } => self.click(grip, |at| Input::Choose { at, files }).await,
            Gesture::Drag { from, to } => self.drag(from, to).await,
            Gesture::Stroke { from, path } => self.stroke(from, &path).await,
            Gesture::Focus(node) => {
                let contact = ask(&self.worker, node.frame, FrameCall::Focus(Some(node))).await?.contact();
                dom::next_frame().await;
                Ok(contact)
            }
            Gesture::Press { key, times, within } => {
                let frame = within.map_or(self.focused_frame, |node| node.frame);
                self.guarded(frame, InputGuard::Keys { within }, Input::Press { key, times }).await
            }
            Gesture::Type { text, style, within } => {
                self.guarded(within.frame, InputGuard::Keys { within: Some(within) }, Input::Type { text, style }).await
            }
            Gesture::Assign { node, value } => self.input(node.frame, Input::Assign { node, value }).await,
            Gesture::Scroll { node, by } => {
                Ok(ask(&self.worker, node.frame, FrameCall::Scroll { node, by }).await?.contact())
            }
            Gesture::Goto(url) => self.input(0, Input::Goto(url)).await,
            Gesture::Back => self.input(0, Input::Back).await,
        }
    }

    async fn holds(&mut self, fields: &[NodeId], text: &Text) -> Result<bool, Halt> {
        self.worker.call(|reply| PageCall::Holds { fields: fields.to_vec(), text: text.clone(), reply }).await
    }

    async fn capture(&mut self, evidence: &Evidence) -> Result<Capture, Halt> {
        let (mut marks, mut cover) = (Vec::new(), None);
        if let Some(node) = evidence.node {
            match self.aim(Grip { node, around: node, at: None }, Scroll::ToShow).await? {
                Err(Contact::Covered(hit)) => cover = hit,
                Err(_) => return Ok(Capture::Missed),
                Ok(_) => {}
            }
            if let FrameReply::Marks(found) =
                ask(&self.worker, node.frame, FrameCall::Measure { node, words: evidence.words.clone() }).await?
            {
                marks = found;
            }
            for mark in &mut marks {
                mark.rect = self.frames.lift(&self.worker, node.frame, mark.rect, false).await?.unwrap_or_default();
            }
            if marks.is_empty() {
                return Ok(Capture::Missed);
            }
        }
        let screen = if self.has_secrets { self.screen().await? } else { Screen::default() };
        let witness = Witness { viewport: dom::viewport(), marks, color: evidence.color };
        Ok(match self.worker.call(|reply| PageCall::Capture { witness, screen, reply }).await? {
            Capture::Inspected { path, visual, .. } => Capture::Inspected { path, visual, cover },
            other => other,
        })
    }
}

impl Driver for PageDriver {
    async fn consult(&mut self, briefing: Briefing) -> Result<Consultation, Halt> {
        let screen = if briefing.marks.is_some() { Some(self.screen().await?) } else { None };
        self.worker.call(|reply| PageCall::Consult { briefing: Box::new(briefing), screen, reply }).await
    }

    async fn serve(&mut self, order: u32, shown: Option<Box<Shown>>) -> Result<Option<Order>, Halt> {
        let wants_picture = shown.as_ref().is_some_and(|shown| shown.marks.is_some());
        let screen = if wants_picture { Some(self.screen().await?) } else { None };
        self.worker.call(|reply| PageCall::Serve { order, shown, screen, reply }).await
    }

    async fn ask(&mut self, question: Ask) -> Result<bool, Halt> {
        self.worker.call(|reply| PageCall::Ask(question, reply)).await
    }

    async fn checkpoint(&mut self, run: &mut Journal) -> Result<(), Halt> {
        let whole = run.replace_lists(Lists::default());
        let (omitted, ends) = whole.beyond(&self.checkpointed);
        run.replace_lists(ends);
        let outcome = self.worker.call(|reply| PageCall::Checkpoint(run, omitted, reply)).await;
        self.checkpointed.amend(omitted, run.replace_lists(whole));
        outcome
    }

    async fn switch_tab(&mut self) -> Result<(), Halt> {
        self.worker.call(PageCall::SwitchTab).await
    }
}
