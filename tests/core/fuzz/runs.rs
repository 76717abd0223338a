//! Whole runs on any tree, which changes at random: every verdict, family of control and reading of a model's words.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use serde_json::{Value, json};
use surefoot::browser::{Browser, Capture, Contact, Gesture, Halt, Look, LookOptions, News};
use surefoot::page::{Node, NodeId, Observation};
use surefoot::plan::{Briefing, Consultation, Order, Plan, Shown};
use surefoot::proof::Evidence;
use surefoot::run::{Driver, DriverKind, Journal, run_agent};
use surefoot::state::Status;
use surefoot::task::{Task, Text};

use super::garble::cases;
use super::tree::{self, ORIGIN, SELECTOR};
use crate::dice::Dice;

const BUDGET: u32 = 6;
/// A run that has not ended after so many calls never will.
const MOST_CALLS: u32 = 50_000;

struct Chaos<'a> {
    dice: &'a mut Dice,
    page: Vec<Node>,
    now: u32,
    calls: u32,
}

impl Browser for Chaos<'_> {
    async fn look(&mut self, _: &LookOptions) -> Result<Look, Halt> {
        (self.now, self.calls) = (self.now + 20, self.calls + 1);
        assert!(self.calls < MOST_CALLS, "the run does not end");
        let news = News { now: self.now, tabs: 1, ..News::default() };
        Ok(Look {
            page: Observation::new(tree::snapshot(&self.page), Vec::new()).into(),
            news,
            still_ms: 0,
            idle_ms: 0,
        })
    }

    async fn wait(&mut self, ms: u32) {
        self.now += ms + 500;
    }

    async fn perform(&mut self, gesture: Gesture) -> Result<Contact, Halt> {
        if let Gesture::Focus(id) | Gesture::Click { grip: surefoot::browser::Grip { node: id, .. }, .. } = gesture {
            self.page.iter_mut().for_each(|node| node.focused = node.id == id);
        }
        tree::stir(self.dice, &mut self.page);
        let cover = self.page.get(self.dice.roll(0..40) as usize).map(|node| node.id);
        let mishaps = [Contact::Covered(cover), Contact::Missed, Contact::Unconfirmed];
        Ok(if self.dice.one_in(6) { self.dice.pick(&mishaps) } else { Contact::Made })
    }

    async fn holds(&mut self, _: &[NodeId], _: &Text) -> Result<bool, Halt> {
        Ok(self.dice.one_in(2))
    }

    async fn capture(&mut self, _: &Evidence) -> Result<Capture, Halt> {
        Ok(self.dice.pick(&[Capture::Missed, Capture::Failed("no screen".into())]))
    }
}

impl Driver for Chaos<'_> {
    async fn consult(&mut self, _: Briefing) -> Result<Consultation, Halt> {
        let dice = &mut *self.dice;
        let verb = dice.one_of("click|fill|fill|press|hover|goto|drag|upload|read|scroll|search|more|screenshot|done");
        let target = if dice.one_in(2) { format!("[{}]", dice.roll(0..8)) } else { tree::name(dice) };
        let actions = json!([{ "action": verb, "target": target, "value": tree::name(dice) }]);
        let reply = json!({ "reasoning": dice.text(), "actions": actions, "summary": dice.text() });
        let reply = if dice.one_in(4) { dice.garble(&reply) } else { reply.to_string() };
        Ok(Ok(serde_json::from_str(&reply).map_err(|error| error.to_string())))
    }

    async fn serve(&mut self, _: u32, _: Option<Box<Shown>>) -> Result<Option<Order>, Halt> {
        unreachable!("there is no client")
    }

    async fn ask(&mut self, _: surefoot::run::Ask) -> Result<bool, Halt> {
        Ok(self.dice.one_in(2))
    }

    async fn checkpoint(&mut self, run: &mut Journal) -> Result<(), Halt> {
        let kept: Journal = serde_json::from_str(&serde_json::to_string(run).unwrap()).unwrap();
        assert_eq!(kept.task(), run.task());
        Ok(())
    }

    async fn switch_tab(&mut self) -> Result<(), Halt> {
        Ok(())
    }
}

fn step(dice: &mut Dice) -> Value {
    let name = if dice.one_in(4) { tree::name(dice) } else { format!("css={SELECTOR}") };
    let values = [
        json!(tree::name(dice)),
        json!("2031-08-04"),
        json!(dice.one_of("3|-1|NaN|inf||{{pin}}")),
        json!(true),
        json!(["Red", "1"]),
    ];
    match dice.roll(0..9) {
        0 => json!({ "click": name }),
        1 => json!({ "click": name, "until": "Saved" }),
        2 => json!({ "read": name, "as": "it" }),
        3 => json!({ "drag": name, "to": tree::name(dice) }),
        _ => json!({ "fill": name, "value": dice.pick(&values) }),
    }
}

#[test]
fn a_run_on_any_page_ends_within_its_budget_and_never_completes_unseen() {
    let mut acted = 0;
    cases(300, |dice| {
        let mut page = tree::nodes(dice);
        // One target, so that the step gets past finding it.
        page.iter_mut().for_each(|node| node.selectors.clear());
        let fields = page.iter_mut().filter(|node| node.value.is_some() || node.has("role"));
        fields.take(1).for_each(|node| node.selectors.push(SELECTOR.into()));
        let mut task = json!({
            "url": ORIGIN, "goal": "Try", "params": { "item": tree::name(dice) }, "secrets": { "pin": {} },
            "expect": { "text": "Saved" }, "budget": BUDGET, "patience": 1, "allow": ["pay", "send", "delete"],
        });
        let has_model = dice.one_in(4);
        if !has_model {
            task["steps"] = json!([step(dice), step(dice)]);
        }
        let Ok(task) = Task::parse(&task.to_string(), None) else { return };
        let mut run = Journal::new(task, Plan { has_model, ..Plan::default() }, DriverKind::Fixture);
        let mut driver = Chaos { dice, page, now: 0, calls: 0 };

        let ending = pin!(run_agent(&mut run, &mut driver)).poll(&mut Context::from_waker(Waker::noop()));

        let Poll::Ready(Ok(report)) = ending else { panic!("{ending:?}") };
        assert!(report.status != Status::Complete && report.reason.is_some(), "{report:#?}");
        assert!(report.observations <= BUDGET, "{report:#?}");
        acted += usize::from(!report.trace.is_empty());
    });
    assert!(acted > 100, "{acted}");
}
