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
use super::planner::{Answer, Planner, Proposal, Question, try_key};
use super::points::{drag, node_at, points_in};
use crate::guard::{Circle, Loops, State, Verdict};
use crate::page::{NodeRef, Observation, Outline, Point, References};
use crate::state::{Before, Cue, Run, Script, Setback, Source, Stop};
use crate::task::{Action, Step, Verb};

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
        if matches!(step.verb(), Verb::If | Verb::ForEach | Verb::Pause) {
            return Err(format!("\"{}\" is for task files; here, look at the page and decide", step.verb()));
        }
        if let Some(aimed) = self.at_points(run, &step, page)? {
            return Ok(aimed);
        }
        if let Action::Drag { to, .. } = &mut step.action
            && let Some(destination) = self.numbered(to, page)?
        {
            *to = own_words(run, &destination.display_name());
        }
        match self.numbered(step.subject(), page)?.filter(|_| step.verb().has_target() && step.verb() != Verb::Extract)
        {
            Some(node) => aimed_at(run, step.action, node, None),
            None => Ok((step, Cue::default())),
        }
    }

    /// Nothing, for a step that has no point such as `[40,300]`.
    fn at_points(&mut self, run: &Run, step: &Step, page: &Observation) -> Result<Option<(Step, Cue)>, String> {
        let points = |name: &str| points_in(bracketed(name).unwrap_or_default(), page.root().rect);
        let to = if let Action::Drag { to, .. } = &step.action { to.as_str() } else { "" };
        let (start, path) = (if step.verb().has_target() { points(step.subject())? } else { Vec::new() }, points(to)?);
        if start.is_empty() && path.is_empty() {
            return Ok(None);
        }
        let mut place = |name: &str, point: Option<&Point>| match point {
            Some(point) => node_at(page, None, *point),
            None => {
                self.numbered(name, page)?.ok_or("with a point, give a drag's other end as a point or a number".into())
            }
        };
        let (node, spot) = (place(step.subject(), start.first())?, start.first().copied());
        match step.verb() {
            _ if start.len() > 1 => Err("only a drag's \"to\" takes several points".into()),
            Verb::Drag => drag(run, (node, spot), place(to, path.last())?, path).map(Some),
            Verb::Click | Verb::Hover if !step.repeats() => aimed_at(run, step.action.clone(), node, spot).map(Some),
            _ => Err("only a single click, a hover and a drag take a point".into()),
        }
    }

    fn numbered<'a>(&mut self, name: &str, page: &'a Observation) -> Result<Option<NodeRef<'a>>, String> {
        let number = bracketed(name).and_then(|number| number.parse().ok());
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
        // Only after the order that extracted them.
        let extracted = run.script.steps.iter().filter(|step| step.verb() == Verb::Extract && run.script.moves > 0);
        shown.data =
            extracted.filter_map(|step| Some((step.binds()?.into(), run.data.table(step.binds()?)?))).collect();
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

fn bracketed(name: &str) -> Option<&str> {
    name.trim().strip_prefix('[')?.strip_suffix(']')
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
        run.base_claim(stale);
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
        let (action, state, key) = (run.describe(step), run.document.digest(), try_key(run, step));
        match (self.loops.objection(state, key), earlier) {
            (Some(why @ Circle::Dead), _) => return Err(Stop::Loop { action, why: why.to_string() }),
            // The flag is for one repeat, and not for every step that follows it.
            _ if self.again => self.again = earlier.is_none(),
            (_, Some(by)) => return Err(Stop::MayHaveCommitted { action, by }),
            (Some(why), None) => return Err(Stop::Loop { action, why: why.to_string() }),
            (None, None) => {}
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
        if let Some(last) = run
            .trace
            .last()
            .filter(|it| it.result != Some(Verdict::StateChanged) && !it.action.reads() && it.action != Verb::Expect)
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
        let unused = lesson.parameterise(&run.task);
        lesson.generalise_quote();
        lesson.has_used_model = true;
        if let Some(name) = unused {
            lesson.reject(format!("no step used the value of the parameter \"{name}\""));
        }
    }
}
