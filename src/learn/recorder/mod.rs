//! What a person does in one document, as steps.
//!
//! A click on a control is a step at once. A gesture that often means nothing, such as a double click on a word or a key
//! outside a field, is on trial: it becomes a step only if the page answers it.

mod fields;
mod hovers;
mod note;

use std::rc::Rc;

use self::fields::{Fields, field_at, shown};
use self::hovers::Trail;
pub use self::note::{Answer, Ending, Note, NotedStep};
use self::note::{NAMELESS, Target, left_out};
use crate::guard::risk_of;
use crate::page::{Description, NodeId, NodeRef, Observation, Point, Rect, Role, Set, Wanted, Words, fold, hash};
use crate::proof::{Phrase, phrases, signs_in};
use crate::task::{Action, Chord, Click, Key, Verb};

/// How long the page has to answer a gesture, and how long one press may explain what follows it.
const ANSWER_MS: u64 = 1500;
/// In pixels beyond what was pressed. Less is a click with an unsteady hand.
const SHORTEST_DRAG: f32 = 5.0;
const MOST_STALE: usize = 5000;
const MOST_SHOWN: usize = 200;

/// Each but `Change` and `Files` is seen before the page has answered it.
#[derive(Clone, Debug, PartialEq)]
pub enum UserEvent {
    Hover,
    Press(Chord),
    /// The pointer is let go, or drops what it has dragged.
    Release(Point),
    DoubleClick,
    Focus,
    Type,
    Change,
    Key(Key),
    /// A chooser of files opens; and files, by name, are chosen or dropped.
    Chooser,
    Files(Vec<String>),
}

#[derive(Default)]
pub struct Recorder {
    fields: Fields,
    trail: Trail,
    /// The last two, the latest first.
    presses: [Option<Press>; 2],
    trial: Option<Trial>,
    /// The phrases that have been told, as stale or as shown.
    told: Set<u64>,
    now: u64,
    acted_at: u64,
}

#[derive(Clone)]
struct Press {
    at: u64,
    page: Rc<Observation>,
    hit: NodeId,
    opens_chooser: bool,
}

struct Trial {
    step: NotedStep,
    before: Rc<Observation>,
    /// The answer to Enter in a box of several lines is that the box is emptied.
    sends: Option<NodeId>,
    since: u64,
    otherwise: Option<Note>,
}

impl Recorder {
    /// Further keys tell nothing, so the host can spare itself their snapshots.
    pub fn is_typing_in(&self, id: NodeId) -> bool {
        self.fields.is_typing_in(id)
    }

    /// The page as the recording finds it.
    pub fn begin(&mut self, page: &Rc<Observation>) -> Vec<Note> {
        self.trail.add(page, None);
        vec![self.stale(page)]
    }

    pub fn see(&mut self, page: &Rc<Observation>, event: UserEvent, target: NodeId, now: u64) -> Vec<Note> {
        self.now = now.max(self.now + 1);
        if event == UserEvent::Hover {
            self.trail.add(page, Some(target));
            return Vec::new();
        }
        let is_next = matches!(event, UserEvent::Press(_) | UserEvent::Key(_));
        self.acted_at = if is_next { self.now } else { self.acted_at };
        let mut notes = self.judge(page, is_next);
        notes.extend(self.fields.settle(page));
        let Some(node) = page.get(target) else { return notes };
        if self.fields.is_choosing_in(node) {
            self.presses = Default::default();
            return notes;
        }
        match (event, field_at(node)) {
            (UserEvent::Press(chord), field) => {
                match field {
                    Some(field) => self.fields.arrive(field, false, self.now),
                    None => notes.extend(self.click(page, node, chord)),
                }
                let press = Press { at: self.now, page: page.clone(), hit: target, opens_chooser: false };
                self.presses = [field.is_none().then_some(press), self.presses[0].take()];
                self.trail = Trail::after_press(page, target);
            }
            (UserEvent::Release(point), _) => notes.extend(self.drag(page, point).into_iter().flatten()),
            (UserEvent::DoubleClick, None) => notes.extend(self.double_click()),
            (UserEvent::Key(key), field) => notes.extend(self.key(page, node, field, key)),
            (UserEvent::Chooser, _) => notes.extend(self.open_chooser()),
            (UserEvent::Files(files), _) => notes.extend(self.upload(page, node, files)),
            (UserEvent::Change, Some(field)) => notes.extend(self.fields.changed(field, self.now)),
            (event @ (UserEvent::Focus | UserEvent::Type), Some(field)) => {
                self.fields.arrive(field, event == UserEvent::Type, self.now)
            }
            _ => {}
        }
        notes
    }

    /// For a page that has changed by itself, or in answer.
    pub fn watch(&mut self, page: &Rc<Observation>, now: u64) -> Vec<Note> {
        self.now = now.max(self.now);
        self.trail.add(page, None);
        let mut notes = self.judge(page, false);
        let mut fresh: Vec<Phrase> = phrases(page).into_iter().filter(|it| self.told.insert(it.digest())).collect();
        fresh.sort_by_key(|phrase| phrase.kind);
        fresh.truncate(MOST_SHOWN);
        notes.extend((!fresh.is_empty()).then_some(Note::Shown(fresh)));
        notes
    }

    /// When the focus leaves the document.
    pub fn settle(&mut self, page: &Observation) -> Vec<Note> {
        let mut notes = self.judge(page, false);
        notes.extend(self.fields.settle(page));
        notes
    }

    /// When the document goes, which is an answer too.
    pub fn leave(&mut self, page: &Observation) -> Vec<Note> {
        let mut notes = self.pass_trial();
        notes.extend(self.fields.settle(page));
        notes
    }

    /// The person has answered a `confirm()` or a `prompt()` that asked this.
    pub fn answer(&mut self, question: &str, answer: Answer) -> Vec<Note> {
        let is_private = [Words::Secret, Words::SecretField].iter().any(|words| words.occur_in(&fold(question)));
        let note = match answer {
            Answer::Typed(_) if is_private => {
                Note::Omission(self.now, "The answer to a question was left out: it may be a secret.".into())
            }
            answer => Note::Answer(answer),
        };
        self.pass_trial().into_iter().chain([note]).collect()
    }

    /// The address has changed within the document. If no press explains that, it was Back or Forward.
    pub fn travel(&self, url: &str, now: u64) -> Vec<Note> {
        let is_unexplained = now > self.acted_at + ANSWER_MS;
        let step = NotedStep::plain(Action::Goto { url: url.into() }, url, now);
        Vec::from_iter(is_unexplained.then(|| NotedStep { seen: Default::default(), ..step }.into()))
    }

    pub fn end(&mut self, page: &Rc<Observation>, now: u64) -> Ending {
        let notes = [self.judge(page, true), self.settle(page), self.watch(page, now)].concat();
        Ending { notes, text: page.root().folded().into() }
    }

    fn stale(&mut self, page: &Observation) -> Note {
        let mut phrases = phrases(page);
        phrases.sort_by_key(|phrase| phrase.kind);
        self.told = phrases.iter().map(Phrase::digest).collect();
        Note::Stale(phrases.iter().take(MOST_STALE).map(Phrase::digest).collect())
    }

    fn try_out(&mut self, step: NotedStep, before: &Rc<Observation>, otherwise: Option<Note>) -> &mut Trial {
        self.trial.insert(Trial { step, before: before.clone(), sends: None, since: self.now, otherwise })
    }

    fn judge(&mut self, page: &Observation, is_last_chance: bool) -> Vec<Note> {
        let Some(trial) = &self.trial else { return Vec::new() };
        let has_answered = match trial.sends {
            Some(id) => page.get(id).is_none_or(|field| shown(field).trim().is_empty()),
            None => digest(page) != digest(&trial.before),
        };
        match () {
            () if has_answered => self.pass_trial(),
            () if is_last_chance || self.now > trial.since + ANSWER_MS => {
                Vec::from_iter(self.trial.take().and_then(|trial| trial.otherwise))
            }
            () => Vec::new(),
        }
    }

    fn pass_trial(&mut self) -> Vec<Note> {
        let Some(Trial { step, before, .. }) = self.trial.take() else { return Vec::new() };
        self.fields.leave();
        vec![self.stale(&before), step.into()]
    }

    fn click(&mut self, page: &Rc<Observation>, hit: NodeRef, chord: Chord) -> Vec<Note> {
        let (now, what) = (self.now, if chord.is_right { "A right click on" } else { "A click on" });
        let control = pressable(hit);
        let Some(node) = control.or(chord.is_right.then_some(hit)).filter(|_| !is_backdrop(hit) || control.is_some())
        else {
            return Vec::from_iter(
                (!is_backdrop(hit)).then(|| left_out(now, what, hit, "it does not look like a control")),
            );
        };
        if node.is_input(&["file"]) || node.is_disabled() {
            return Vec::new();
        }
        if node.layer().is_some_and(NodeRef::talks_of_cookies) {
            return vec![left_out(now, what, node, "a run deals with cookie banners by itself")];
        }
        let Some(target) = Target::of(node, Wanted::Pointable) else {
            self.fields.picker_of(node);
            return vec![left_out(now, what, node, NAMELESS)];
        };
        let step = target.step(now, |name| Action::Click(Click { name, count: 1, chord, ..Click::default() }));
        if chord.is_right {
            self.try_out(step, page, Some(left_out(now, what, node, "the page did not answer it")));
            return Vec::new();
        }
        match self.fields.picker_of(node) {
            Some(field) => vec![NotedStep { field: Some(field), ..step }.into()],
            None => {
                self.trail.add(page, Some(hit.id));
                let hover = |opener: NodeRef| match Target::of(opener, Wanted::Pointable) {
                    Some(target) => target.step(now, |name| Action::Hover { name }).into(),
                    None => left_out(now, "Pointing at", opener, NAMELESS),
                };
                let hovers: Vec<Note> = self.trail.openers(node.id).into_iter().map(hover).collect();
                hovers.into_iter().chain([self.stale(page), step.into()]).collect()
            }
        }
    }

    fn double_click(&mut self) -> Option<Note> {
        let [Some(second), Some(first)] = self.presses.clone() else { return None };
        let hit = first.page.get(first.hit).filter(|_| first.hit == second.hit)?;
        let node = pressable(hit).unwrap_or(hit);
        match node.role() {
            // An impatient person means it once.
            Role::Link => Some(Note::Undo(second.at)),
            Role::Button => (node.submits_form() || risk_of(node).is_some()).then_some(Note::Undo(second.at)),
            _ => {
                let Some(target) = Target::of(node, Wanted::Pointable) else {
                    return Some(left_out(self.now, "A double click on", node, NAMELESS));
                };
                let step = target.step(first.at, |name| Action::Click(Click { name, count: 2, ..Click::default() }));
                let otherwise = left_out(self.now, "A double click on", node, "the page did not answer it");
                self.try_out(step, &first.page, Some(otherwise));
                Some(Note::Undo(first.at))
            }
        }
    }

    fn drag(&mut self, page: &Observation, point: Point) -> Option<Vec<Note>> {
        let Press { at, page: before, hit, .. } = self.presses[0].clone()?;
        let hit = before.get(hit).filter(|hit| !is_backdrop(*hit))?;
        let spot = Rect::new(point.x, point.y, 0.0, 0.0);
        (pressable(hit).unwrap_or(hit).bounds().distance(spot) > SHORTEST_DRAG).then_some(())?;
        self.presses = Default::default();
        // A list makes room as it is dragged over, so the place is read off the page as it was, unless that has scrolled.
        let has_scrolled = before.nodes().nth(1).map(|it| it.rect.y) != page.nodes().nth(1).map(|it| it.rect.y);
        let dragged = hit.lineage().find_map(|up| up.texts().next())?;
        let is_under = |node: &NodeRef| node.is_visible() && node.bounds().contains(point) && !node.is_text();
        let under = if has_scrolled { page } else { &before }.nodes().rfind(is_under);
        let place =
            under.and_then(|it| it.lineage().find_map(|up| up.texts().find(|it| it.folded() != dragged.folded())));
        let to = place.and_then(|text| text.phrase().describe(Wanted::Pointable, &[])).filter(|it| it.within.is_none());
        let Some((target, to)) = Target::of(dragged.phrase(), Wanted::Pointable).zip(to) else {
            return Some(vec![
                Note::Undo(at),
                left_out(self.now, "A drag of", dragged, "no words say from where to where"),
            ]);
        };
        let step = target.step(at, |name| Action::Drag { name, to: to.name });
        self.try_out(step, &before, Some(left_out(self.now, "A drag of", dragged, "nothing came of it")));
        Some(vec![Note::Undo(at)])
    }

    fn key(&mut self, page: &Rc<Observation>, focus: NodeRef, field: Option<NodeRef>, key: Key) -> Vec<Note> {
        let (is_enter, is_command) = (key.name == "Enter", key.control || key.meta);
        let step = NotedStep::plain(Action::Press { key: key.to_string(), confirm: false }, &page.url, self.now);
        match field {
            Some(field) if is_enter && field.tag == "input" && !is_command => {
                if field.is("aria-expanded", "true") && field.has("aria-activedescendant") {
                    return Vec::new();
                }
                self.fields.leave();
                return vec![self.stale(page), NotedStep { signs_in: signs_in(field), ..step }.into()];
            }
            Some(_) if is_command && (is_enter || key.name == "s") => drop(self.try_out(step, page, None)),
            Some(field) if is_enter && field.is_text_entry() && !shown(field).trim().is_empty() => {
                self.try_out(step, page, None).sends = Some(field.id)
            }
            Some(field) => self.fields.arrive(field, false, self.now),
            None if key.activates()
                && !is_command
                && pressable(focus).is_some_and(|it| is_enter || it.role() == Role::Button) =>
            {
                self.trail = Trail::default();
                return self.click(page, focus, Chord::default());
            }
            None => drop(self.try_out(step, page, None)),
        }
        Vec::new()
    }

    /// A replay's upload presses what opens the chooser itself.
    fn open_chooser(&mut self) -> Option<Note> {
        let press = self.presses[0].as_mut().filter(|press| self.now < press.at + ANSWER_MS)?;
        press.opens_chooser = true;
        Some(Note::Undo(press.at))
    }

    fn upload(&mut self, page: &Observation, place: NodeRef, files: Vec<String>) -> Vec<Note> {
        let opener = self.presses[0].take().filter(|press| press.opens_chooser);
        let pressed =
            opener.as_ref().and_then(|press| press.page.get(press.hit)).map(|hit| pressable(hit).unwrap_or(hit));
        let places = if place.is_input(&["file"]) && place.surface().is_some() {
            [Some(place), pressed]
        } else {
            [pressed, Some(place)]
        };
        self.fields.leave();
        match places.into_iter().flatten().filter(|it| !is_backdrop(*it)).find_map(|it| Target::of(it, Wanted::File)) {
            Some(target) => {
                vec![self.stale(page), target.step(self.now, |label| Action::Upload { label, files }).into()]
            }
            None => vec![left_out(self.now, "A file for", place, NAMELESS)],
        }
    }
}

/// What a step of this kind would call the thing that a person points at.
pub fn pointed_at(hit: NodeRef, verb: Verb) -> Option<Description> {
    match verb {
        Verb::Fill => fields::target_of(field_at(hit)?).map(|target| target.description),
        Verb::Upload => pressable(hit).unwrap_or(hit).describe(Wanted::File, &[]),
        Verb::Read => field_at(hit).unwrap_or(hit).describe(Wanted::Field, &[]),
        _ => pressable(hit).unwrap_or(hit).describe(Wanted::Pointable, &[]),
    }
}

fn pressable(hit: NodeRef) -> Option<NodeRef> {
    let control = hit.lineage().find(|up| up.is_control() || up.tag == "summary");
    control.or_else(|| hit.lineage().find(|up| up.invites_click()))
}

fn is_backdrop(hit: NodeRef) -> bool {
    matches!(&*hit.tag, "html" | "body") || hit.fills_viewport()
}

/// Of what a person would see change.
fn digest(page: &Observation) -> u64 {
    let marks = |node: NodeRef<'_>| hash((node.checked, node.attribute("class"), node.attribute("aria-selected")));
    hash((&page.url, page.root().folded(), Vec::from_iter(page.nodes().filter(|it| it.is_visible()).map(marks))))
}
