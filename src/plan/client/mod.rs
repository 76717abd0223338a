//! An outside client. Like a model it only proposes; unlike a model it has the last word, so whatever stops its steps
//! is handed back to it, and the run goes on until its completion check passes or it leaves.

mod order;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use order::{Account, Finish, Handover, Order, Show, Shown};

use super::claim::bad_news_in;
use super::lesson::Lesson;
use super::model::PAGE_LIMIT;
use super::naming::{aimed_at, marks, own_words};
use super::planner::{Answer, Planner, Proposal, Question};
use crate::guard::{Loops, State, Verdict};
use crate::page::{NodeRef, Observation, Outline, References};
use crate::state::{Before, Cue, Landmark, Run, Script, Setback, Source, Stop, Taken};
use crate::task::{Action, Step, Verb, placeholders};

/// The most bytes of the page that the answer to an action can show.
const CHANGES_LIMIT: usize = 2000;
/// What the rest of a reply may take.
const HEADER_LIMIT: usize = 600;
/// Of the page's text, against which evidence in a later document must be new.
const LONGEST_MEMORY: usize = 16_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Client {
    /// The last order that was taken, or 0 for the opening look.
    order: u32,
    show: Show,
    again: bool,
    setback: Option<Setback>,
    loops: Loops,
    before: Option<Before>,
    last_reference: u32,
    #[serde(skip)]
    seen: Seen,
}

/// What it has been shown of this document.
#[derive(Default)]
struct Seen {
    references: References,
    at_order: Option<Rc<State>>,
    has_seen_page: bool,
    scrolled_at: Option<u32>,
}

impl Client {
    pub fn new(run: &mut Run, handover: &Handover) -> Self {
        run.script = Script::new(Source::Client, []);
        run.ledger.inherited.clone_from(&handover.commits);
        Self { last_reference: handover.last_reference, ..Self::default() }
    }

    /// The step with words in place of its numbers.
    fn by_name(&mut self, run: &Run, mut step: Step, page: &Observation) -> Result<(Step, Cue), String> {
        if let Action::Drag { to, .. } = &mut step.action
            && let Some(destination) = self.numbered(to, page)?
        {
            *to = own_words(run, &destination.display_name());
        }
        match self.numbered(step.subject(), page)?.filter(|_| !matches!(step.verb(), Verb::Press | Verb::Goto)) {
            Some(node) => aimed_at(run, step.action, node, None),
            None => Ok((step, Cue::default())),
        }
    }

    fn numbered<'a>(&mut self, name: &str, page: &'a Observation) -> Result<Option<NodeRef<'a>>, String> {
        let number = name.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.parse().ok());
        let (Some(number), references) = (number, &mut self.seen.references) else { return Ok(None) };
        if references.node(number, page).is_none() {
            page.outline(references, &mut self.last_reference);
        }
        references.node(number, page).map(Some).ok_or(format!("[{number}] is no longer on the page"))
    }

    fn show(&mut self, run: &Run, page: &Observation) -> Shown {
        let before = self.seen.at_order.take().filter(|before| before.page.url == page.url);
        let (references, last) = (&mut self.seen.references, &mut self.last_reference);
        let (address, title) = (page.url.clone(), page.title.clone());
        let mut shown = Shown { address, title, is_new_page: before.is_none(), ..Shown::default() };
        match (&self.show, before.zip(run.document.state.as_ref())) {
            (Show::Changes, Some((before, now))) => {
                let filled: Vec<_> = run.filled.iter().filter_map(|filled| filled.node).collect();
                let parts = run.document.tracker.novelties(&before, now, &filled);
                shown.excerpt = Outline::of_parts(&parts, references, last).excerpt(None, 0, CHANGES_LIMIT);
            }
            (Show::Changes, None) => {
                shown.excerpt = Outline::of_news(page, references, last).excerpt(None, 0, CHANGES_LIMIT);
            }
            (Show::Page { search, part, .. }, _) => {
                let outline = page.outline(references, last);
                shown.excerpt = outline.excerpt(search.as_deref(), *part as usize, PAGE_LIMIT - HEADER_LIMIT);
            }
            (Show::Picture { is_numbered: false }, _) => shown.marks = Some(Vec::new()),
            (Show::Picture { is_numbered: true }, _) => {
                page.outline(references, last);
                shown.marks = Some(marks(page, references));
            }
        }
        shown
    }
}

/// A selector that tests a part of an attribute could spell out a secret that the page mirrors there.
fn tests_part_of_attribute(selector: &str) -> bool {
    let tests_part = |test: &str| test.split('=').next().is_some_and(|name| name.contains(['^', '$', '*', '|', '~']));
    selector.split('[').skip(1).any(tests_part)
}

impl Planner for Client {
    fn preparation(&self, run: &Run) -> (Option<u32>, bool) {
        let is_first = self.show != Show::Changes && !self.seen.has_seen_page;
        (self.seen.scrolled_at.or(run.document.arrived_at.filter(|_| is_first)), is_first)
    }

    fn ask(&mut self, run: &mut Run) -> Result<Question, Stop> {
        let page = run.page();
        self.seen.has_seen_page |= self.show != Show::Changes;
        self.seen.scrolled_at = None;
        let fault = page.fault.clone().map(|fault| Setback::from(&Stop::Impossible(fault)));
        self.setback = self.setback.take().or(fault);
        Ok(Question::Client(self.order, Box::new(self.show(run, &page))))
    }

    fn hear(&mut self, run: &mut Run, answer: Answer) -> Result<Option<f32>, Stop> {
        let Answer::Client(order) = answer else { return Ok(None) };
        let Order { number, steps, again, origins, files, finish, show } = *order;
        let scroll = if let Show::Page { scroll: by @ (1 | -1), .. } = show { Some(f32::from(by)) } else { None };
        (self.order, self.show, self.again, self.setback) = (number, show, again, None);
        (self.seen.at_order, self.seen.scrolled_at) = (run.document.state.clone(), scroll.map(|_| run.now));
        for origin in origins {
            run.task.origins.extend((!run.task.lists_origin(&origin)).then_some(origin));
        }
        (run.task.files, run.attempt) = (files, Default::default());
        let steps: Result<Vec<_>, _> = steps.into_iter().map(|step| self.by_name(run, step, &run.page())).collect();
        run.script = Script::new(Source::Client, steps.map_err(Stop::Impossible)?);
        if let Some(Finish { expect, goal, params }) = finish {
            (run.task.goal, run.task.params) = (goal, params);
            (run.script.evidence, run.script.is_final) = (Some(expect), true);
        }
        let expectation = run.expectation();
        let mut selectors =
            run.script.steps.iter().flat_map(|step| run.selectors_of(step)).chain(expectation.selector.clone());
        if !run.task.secrets.is_empty() && selectors.any(|selector| tests_part_of_attribute(&selector)) {
            let reason = "where there are secrets, a selector may test only an attribute's whole value";
            return Err(Stop::Impossible(reason.into()));
        }
        let quote = expectation.text().filter(|_| run.traffic.writers().next().is_some());
        quote.and_then(|text| bad_news_in(run, text)).map_or(Ok(scroll), |why| Err(Stop::Unproven(why)))
    }

    fn base_claim(&mut self, run: &mut Run) {
        let page = run.page();
        let places = run.places(&page).unwrap_or_default();
        let stale = self.before.as_ref().map_or(places.len(), |it| it.count(&run.expectation(), &places, &page));
        run.findings.restate(stale);
    }

    fn admit(&mut self, run: &Run, &Proposal { step, risk, earlier }: &Proposal) -> Result<(), Stop> {
        let is_checked = match step.verb() {
            Verb::Press => step.activates(),
            Verb::Fill => risk.is_some(),
            verb => verb.works_control(),
        };
        // A page that is loaded afresh may work where it did not.
        if step.verb() == Verb::Goto {
            self.loops = Loops::default();
        }
        if !is_checked {
            return Ok(());
        }
        let (action, state, key) = (run.describe(step), run.document.digest(), run.key_of(step));
        let repeats: Vec<bool> = self.loops.repeats(state, key).map(|it| it.is_dead).collect();
        match earlier {
            _ if repeats.contains(&true) => {
                return Err(Stop::Loop { action, why: "it did nothing before, and the page is as it was then".into() });
            }
            // The flag is for one repeat, and not for every step that follows it.
            _ if self.again => self.again = earlier.is_none(),
            Some(by) => return Err(Stop::MayHaveCommitted { action, by }),
            None if repeats.len() >= 2 => {
                return Err(Stop::Loop { action, why: "it has twice led round to this very state".into() });
            }
            None => {}
        }
        self.loops.record(state, key, String::new());
        Ok(())
    }

    fn before_action(&mut self, run: &Run, _: &Step, is_baseline: bool) {
        if is_baseline {
            self.before = Some(Before::new(&run.page(), LONGEST_MEMORY));
        }
    }

    fn take_back(&mut self, run: &mut Run, stop: &Stop, setback: &Setback) -> bool {
        match stop {
            Stop::Budget(_) => return false,
            Stop::Dead { .. } => self.loops.mark_last_dead(),
            _ => {}
        }
        self.setback = Some(setback.clone());
        (run.task.goal, run.task.params) = Default::default();
        run.start_over(Source::Client);
        // What the server accepted before an action that failed cannot vouch for that action.
        if let Some(last) =
            run.trace.last().filter(|it| it.result != Some(Verdict::StateChanged) && it.action != Verb::Read)
        {
            run.findings.baseline.get_or_insert_default().step = last.step;
            self.before = Some(Before::new(&run.page(), LONGEST_MEMORY));
        }
        true
    }

    fn is_guest(&self) -> bool {
        true
    }

    fn account(&self) -> Account {
        let handover = Handover { last_reference: self.last_reference, ..Handover::default() };
        Account { order: self.order, setback: self.setback.clone(), handover, ..Account::default() }
    }

    /// It names its parameters only at the end. A route that never used one of them would ignore it next time.
    fn teach(&self, run: &Run, lesson: &mut Lesson) {
        let parameterise = |text: &mut String| *text = run.task.parameterise(text);
        lesson.expect.templates_mut().for_each(parameterise);
        lesson.generalise_quote();
        lesson.has_used_model = true;
        for Taken { step, seen, .. } in &mut lesson.route {
            step.templates_mut().into_iter().chain(&mut seen.name).chain(&mut seen.under).for_each(parameterise);
            seen.path = Landmark::pattern_of(&seen.path, &run.task.param_values());
        }
        let used = || lesson.route.iter().flat_map(|taken| taken.step.templates()).flat_map(placeholders);
        if !run.task.params.keys().all(|name| used().any(|used| used == name)) {
            lesson.route.clear();
        }
    }
}
