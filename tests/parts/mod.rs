//! Each part of the loop alone, over a page that stands still. They are private, so this is a module of `run`.

use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::agent::{Agent, Break, Flow};
use super::clear::Clearer;
use super::find::Finder;
use super::screenshot::Camera;
use super::{Driver, DriverKind, Journal, permit, prove, settle};
use crate::browser::{Browser, Capture, Contact, Gesture, Halt, Look, LookOptions, News};
use crate::fixture::Element;
use crate::guard::{Channel, Motive, Request};
use crate::page::{NodeId, NodeRef, Observation, Position, Wanted};
use crate::plan::{Briefing, Consultation, Order, Plan, Shown};
use crate::proof::{Answer, Evidence};
use crate::state::{Cue, Purpose, Script, Source, Stop};
use crate::task::{Step, Task, Text, Verb};

const URL: &str = "https://shop.test/";

struct StillPage {
    page: Rc<Observation>,
    now: u32,
    /// What the pointer meets, wherever it is aimed.
    cover: Option<NodeId>,
    clicked: Vec<NodeId>,
}

impl Browser for StillPage {
    async fn look(&mut self, _: &LookOptions) -> Result<Look, Halt> {
        self.now += 1;
        Ok(Look {
            page: self.page.clone(),
            news: News { now: self.now, ..News::default() },
            still_ms: self.now,
            idle_ms: 0,
        })
    }

    async fn wait(&mut self, ms: u32) {
        self.now += ms;
    }

    async fn perform(&mut self, gesture: Gesture) -> Result<Contact, Halt> {
        if let Gesture::Click { grip, .. } = gesture {
            self.clicked.push(grip.node);
            return Ok(Contact::Made);
        }
        Ok(self.cover.map_or(Contact::Made, |cover| Contact::Covered(Some(cover))))
    }

    async fn holds(&mut self, _: &[NodeId], _: &Text) -> Result<bool, Halt> {
        Ok(false)
    }

    async fn capture(&mut self, _: &Evidence) -> Result<Capture, Halt> {
        Ok(Capture::Failed("there is no screen".into()))
    }
}

impl Driver for StillPage {
    async fn checkpoint(&mut self, _: &mut Journal) -> Result<(), Halt> {
        Ok(())
    }

    async fn consult(&mut self, _: Briefing) -> Result<Consultation, Halt> {
        Err(Halt::Superseded)
    }

    async fn serve(&mut self, _: u32, _: Option<Box<Shown>>) -> Result<Option<Order>, Halt> {
        Err(Halt::Superseded)
    }

    async fn ask(&mut self, _: super::Ask) -> Result<bool, Halt> {
        Ok(false)
    }

    async fn switch_tab(&mut self) -> Result<(), Halt> {
        Ok(())
    }
}

fn button(name: &str) -> Element {
    Element::new("button").text(name)
}

fn named<'a>(page: &'a Observation, name: &str) -> NodeRef<'a> {
    page.nodes().find(|node| node.tag == "button" && node.text() == name).unwrap()
}

/// Gives `part` a run whose one step clicks "Pay", and which has had its first look.
fn alone<T>(
    body: impl IntoIterator<Item = Element>,
    part: impl AsyncFnOnce(&mut Agent<StillPage>, &Observation) -> Flow<T>,
) -> Result<T, Stop> {
    let task = format!(r#"{{ "url": "{URL}", "steps": [{{ "click": "Pay" }}], "expect": {{ "text": "Paid" }} }}"#);
    let mut journal = Journal::new(Task::parse(&task, None).unwrap(), Plan::default(), DriverKind::Fixture);
    let page = Rc::new(Observation::new(Element::new("body").children(body).into_snapshot(URL, 40), vec![]));
    let mut driver = StillPage { page: page.clone(), now: 0, cover: None, clicked: Vec::new() };
    let work = async {
        let mut agent = Agent::new(&mut journal, &mut driver);
        agent.look().await?;
        part(&mut agent, &page).await
    };
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Ok(value)) => Ok(value),
        Poll::Ready(Err(Break::Stop(stop))) => Err(stop),
        _ => panic!("a still page never halts or waits"),
    }
}

#[test]
fn finding_gives_one_node_and_waits_before_it_gives_up() {
    let find = async |agent: &mut Agent<'_, StillPage>, page: &Observation| {
        let (mut finder, locator) = (Finder::default(), agent.locator("Pay", None, Wanted::Pointable));
        loop {
            match finder.find(agent, page, &locator, false).await {
                Ok(None) => {}
                Err(Break::Stop(Stop::NotFound { .. })) => return Ok(format!("missing after {} s", agent.now / 1000)),
                found => return Ok(found?.unwrap().text().to_string()),
            }
        }
    };

    assert_eq!(alone([button("Back"), button("Pay")], find), Ok("Pay".into()));
    assert_eq!(alone([button("Back")], find), Ok("missing after 10 s".into()));
    assert!(matches!(alone([button("Pay"), button("Pay")], find), Err(Stop::Ambiguous { count: 2, .. })));
}

#[test]
fn permitting_lets_a_person_pay_and_not_a_model() {
    let pay = |by_person| {
        alone([button("Pay")], async |agent, page| {
            let step = Step::click("Pay");
            agent.script = Script::new(Source::Model, [(step.clone(), Cue { by_person, ..Cue::default() })]);
            permit::permit(agent, &step, Some(named(page, "Pay"))).await
        })
    };

    assert_eq!(pay(true), Ok(false));
    assert!(matches!(pay(false), Err(Stop::NotAllowed { .. })));
}

#[test]
fn clearing_presses_the_harmless_way_out_of_a_cover() {
    let mut dialog = Element::new("div").attribute("role", "dialog").text("Join our list");
    dialog.node.style.position = Position::Fixed;
    let body = [button("Pay"), dialog.children([button("Subscribe"), button("No thanks")])];

    let pressed = alone(body, async |agent, page| {
        agent.driver.cover = named(page, "Subscribe").parent().map(|dialog| dialog.id);
        let mut clearer = Clearer::default();
        while agent.pending.is_none() && clearer.reach(agent, named(page, "Pay"), "Pay", Gesture::Point).await? {}
        Ok(Vec::from_iter(agent.driver.clicked.iter().map(|id| page.get(*id).unwrap().text().to_string())))
    });

    assert_eq!(pressed, Ok(vec!["No thanks".into()]));
}

#[test]
fn settling_waits_for_the_answer_to_a_write() {
    let has_settled = alone([button("Pay")], async |agent, page| {
        agent.record(Verb::Click, "Pay".into(), Source::Task)?;
        let action = agent.begin(1, Motive::Press, Purpose::Step, Some(named(page, "Pay"))).clone();
        let write = Request::new("1".into(), Channel::Fetch, "POST", &URL.parse().unwrap(), "", true);
        agent.traffic.sent(write, action.started_at);
        agent.wait(5000).await?;
        let while_open = settle::time_to_settle(agent, &action, true).is_none();
        agent.traffic.answered("1", Answer::Status(200), 5000);
        agent.wait(100).await?;
        Ok([while_open, settle::time_to_settle(agent, &action, true).is_none()])
    });

    assert_eq!(has_settled, Ok([false, true]));
}

#[test]
fn proving_needs_the_evidence_and_a_picture_of_it() {
    let prove = async |agent: &mut Agent<'_, StillPage>, _: &Observation| {
        agent.next_step();
        prove::prove(agent, &mut Camera::default()).await
    };

    assert!(matches!(alone([Element::new("p").text("Unpaid")], prove), Err(Stop::Unproven(_))));
    assert!(matches!(alone([Element::new("p").text("Paid")], prove), Err(Stop::NoScreenshot(_))));
}
