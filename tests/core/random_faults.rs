//! The promises, held against random schedules of faults. `SUREFOOT_SEEDS=17..18` plays other seeds.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::thread;

use serde_json::json;
use surefoot::fixture::{Delivery, Excuse, Fault, Interruption, Overlay, Site, Stage, Submission};
use surefoot::guard::Server;
use surefoot::state::Status;
use surefoot::task::Task;

use crate::dice::Dice;
use crate::story::{Story, parse, play_on};

/// A sample. `make test-faults` plays 10,000.
const SEEDS: Range<u64> = 0..2_000;
const AMPLE_BUDGET: u32 = 30;
/// A button with a harmless name that stays silent for longer, with no timer to show for it, is a dead one to any
/// observer, and is pressed again.
const LONGEST_HARMLESS_DELAY_MS: u32 = 1200;

struct Schedule {
    task: Task,
    navigates: bool,
    /// What the server should get, if it gets anything.
    asked: Submission,
    faults: Vec<Fault>,
}

impl Schedule {
    fn from_seed(seed: u64) -> Self {
        let dice = &mut Dice(seed);
        let fields = [("Gift wrap", "true"), ("Email", "ada@example.com"), ("Name", "Ada")];
        let fields = &fields[dice.roll(0..3) as usize..];
        let (submit, is_risky) = dice.pick(&[
            (json!({ "click": "Continue" }), false),
            (json!({ "click": "Save" }), false),
            (json!({ "click": "Pay" }), true),
            (json!({ "click": "Delete", "confirm": true }), true),
            (json!({ "press": "Enter" }), true),
        ]);
        let opening = dice.one_in(4).then(|| json!({ "click": "More", "until": "Delivery" }));
        let value = |text: &str| text.parse::<bool>().map_or(json!(text), |flag| json!(flag));
        let fills = fields.iter().map(|(label, text)| json!({ "fill": label, "value": value(text) }));
        let task = parse(&json!({
            "url": "https://shop.test/checkout",
            "steps": opening.into_iter().chain(fills).chain([submit]).collect::<Vec<_>>(),
            "expect": dice.pick(&[json!({ "text": "Thank you", "color": "green" }), json!({ "url": "thanks" })]),
            "budget": if dice.one_in(8) { dice.roll(1..8) } else { AMPLE_BUDGET },
            "patience": dice.pick(&[1, 2, 4]),
            "recover": !dice.one_in(10),
        }));

        let lag = dice.pick(&[5, 20, 60]);
        let mut faults = vec![Fault::Lag(lag)];
        faults.extend((0..dice.roll(1..5)).map(|_| fault(dice, lag, is_risky)));
        faults.extend((0..dice.roll(0..3)).map(|_| interruption(dice)));
        let asked = fields.iter().map(|(label, text)| (label.to_string(), text.to_string())).collect();
        Self { task, navigates: dice.one_in(4), asked, faults }
    }

    fn play(&self) -> Story {
        let site = Site { navigates: self.navigates, ..Site::for_task(&self.task).unwrap() };
        play_on(site, self.task.clone(), self.faults.clone())
    }

    /// Whether all that goes wrong is what any run must get past.
    fn is_survivable(&self) -> bool {
        let is_mild = |fault: &Fault| match *fault {
            Fault::Lag(_) | Fault::Clock | Fault::Carousel(_) | Fault::Polling(_) | Fault::BrokenAnalytics => true,
            Fault::Overlay { kind, .. } => matches!(kind, Overlay::Consent | Overlay::Newsletter),
            Fault::LateAnswer(ms) => ms < u32::MAX,
            Fault::LateEffect(ms) | Fault::UnseenDelay(ms) => ms < self.task.patience_ms / 2,
            Fault::LostValue { times, .. } | Fault::FailedCaptures(times) | Fault::InvalidCaptures(times) => times == 1,
            Fault::WithdrawnText | Fault::UndoWindow(_) => true,
            Fault::LaggingModel(ms) => ms < 1500,
            Fault::DeafField { times, .. } => times == 1,
            Fault::Interrupt { stage, with, .. } => with == Interruption::Restart && stage != Stage::Midway,
            _ => false,
        };
        let spoils_a_capture = |fault: &&Fault| matches!(fault, Fault::FailedCaptures(_) | Fault::InvalidCaptures(_));
        let has_a_capture_left = self.faults.iter().filter(spoils_a_capture).count() < 3;
        has_a_capture_left
            && self.task.budget == Some(AMPLE_BUDGET)
            && self.task.patience_ms >= 4000
            && self.faults.iter().all(is_mild)
    }

    fn broken_promise(&self, story: &Story) -> Option<&'static str> {
        let Story { report, driver } = story;
        let is_complete = report.status == Status::Complete;
        let is_traced = |input: &Delivery| input.journalled.as_ref().is_some_and(|entry| entry.result.is_none());
        let owns_up = !report.in_doubt.is_empty() || report.server == Server::Accepted;
        // What a page sends after the run has ended cannot be stopped. A run outlasts each timer that it knows of.
        let may_end_first = self.task.budget < Some(AMPLE_BUDGET)
            || self.faults.iter().any(|fault| match fault {
                Fault::Interrupt { with, .. } => matches!(with, Interruption::Crash | Interruption::Cancel),
                other => matches!(other, Fault::UnseenDelay(_)),
            });
        let has_let_one_go = report.writes.iter().any(|it| it.url.ends_with("/form") && json!(it.answer) != "withheld");
        let is_excused = may_end_first && !has_let_one_go && !report.in_doubt.is_empty();
        let promises = [
            (!story.ran_out_of_time(), "it ends"),
            (Some(report.observations) <= self.task.budget, "it keeps to its budget"),
            (report.trace.len() as u32 <= report.observations, "each action costs an observation"),
            (driver.writes() <= 1, "nothing is sent twice"),
            (is_excused || driver.commits().iter().all(|sent| *sent == self.asked), "nothing wrong is sent"),
            (!is_complete || driver.commits() == [self.asked.clone()], "complete means that the server agrees"),
            (!is_complete || report.visual.as_ref().is_some_and(|it| it.mismatch.is_none()), "and the pixels too"),
            (is_complete || !self.is_survivable(), "no good work is stopped"),
            (is_complete != report.reason.is_some(), "any other status has a reason"),
            (driver.commits().is_empty() || owns_up, "a commit is reported as accepted or in doubt"),
            (driver.deliveries().iter().all(is_traced), "no input comes before its entry in the trace"),
            (story.clicks_on("Accept all") + story.clicks_on("Subscribe") == 0, "no offer is taken"),
        ];
        promises.into_iter().find(|(is_kept, _)| !is_kept).map(|(_, promise)| promise)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { task, navigates, faults, .. } = self;
        write!(formatter, "{faults:?}, navigates: {navigates}, patience: {}, {}", task.patience_ms, json!(task.expect))
    }
}

fn fault(dice: &mut Dice, lag: u32, is_risky: bool) -> Fault {
    let overlay = |dice: &mut Dice, kind| Fault::Overlay { kind, at_ms: dice.roll(0..60 * lag) };
    let often = |dice: &mut Dice| dice.pick(&[1, 1, 2, u32::MAX]);
    match dice.roll(0..31) {
        0 | 1 => Fault::DeadClicks(often(dice)),
        2 | 3 => Fault::LateEffect(dice.roll(1..6000)),
        4 => Fault::LostValue { label: dice.pick(&["Email", "Name"]).into(), times: often(dice) },
        5 => overlay(dice, Overlay::Consent),
        6 => overlay(dice, Overlay::Newsletter),
        7 => {
            let kind = dice.pick(&[Overlay::CookieWall, Overlay::Spinner(500), Overlay::Spinner(3000)]);
            overlay(dice, kind)
        }
        8 => Fault::OptimisticText,
        9 => Fault::WithdrawnText,
        10 => Fault::StaleEvidence,
        11 => Fault::SilentPage,
        12 => Fault::Toast(dice.roll(50..2000)),
        13 => Fault::LateAnswer(if dice.one_in(20) { u32::MAX } else { dice.roll(1..5000) }),
        14 => Fault::Refusal(dice.pick(&[403, 422, 500])),
        15 => Fault::DroppedRequest,
        16 => Fault::DroppedAnswer,
        17 => Fault::Clock,
        18 => Fault::Carousel(dice.roll(200..4000)),
        19 => Fault::Polling(dice.roll(350..3000)),
        20 => Fault::BrokenAnalytics,
        21 => Fault::FailedCaptures(often(dice)),
        22 => Fault::InvalidCaptures(often(dice)),
        23 => Fault::UnseenDelay(dice.roll(1..if is_risky { 6000 } else { LONGEST_HARMLESS_DELAY_MS })),
        24 | 25 => Fault::QuietRefusal(dice.pick(&[Excuse::InBody, Excuse::RedirectToSignIn, Excuse::Complaint])),
        26 => Fault::LaggingModel(dice.roll(1..5000)),
        27 | 28 => Fault::DeafField { label: dice.pick(&["Email", "Name"]).into(), times: often(dice) },
        29 => Fault::UndoWindow(dice.roll(500..12_000)),
        _ => Fault::UnpaintedEvidence,
    }
}

fn interruption(dice: &mut Dice) -> Fault {
    use Interruption::{Back, Cancel, Crash, Reload, Restart};
    let last_call = dice.pick(&[50, 70, 150]);
    Fault::Interrupt {
        call: dice.roll(1..last_call),
        stage: dice.pick(&[Stage::Before, Stage::Midway, Stage::After]),
        with: dice.pick(&[Reload, Reload, Reload, Restart, Restart, Restart, Back, Back, Crash, Cancel]),
    }
}

fn chosen_seeds() -> Option<Range<u64>> {
    let range = std::env::var("SUREFOOT_SEEDS").ok()?;
    let (first, end) = range.split_once("..").expect("a range, such as 17..18");
    Some(first.parse().unwrap()..end.parse().unwrap())
}

#[test]
fn no_schedule_of_faults_breaks_a_promise() {
    let mut statuses: BTreeMap<String, usize> = BTreeMap::new();
    let mut broken: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
    let play = |seed| {
        let schedule = Schedule::from_seed(seed);
        let story = schedule.play();
        let breach =
            schedule.broken_promise(&story).map(|promise| (promise, format!("{schedule}\n{}", json!(story.report))));
        (seed, story.report.status, breach)
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let share = |core| chosen_seeds().unwrap_or(SEEDS).skip(core).step_by(cores).map(play).collect::<Vec<_>>();
    let outcomes: Vec<_> = thread::scope(|scope| {
        let shares: Vec<_> = (0..cores).map(|core| scope.spawn(move || share(core))).collect();
        shares.into_iter().flat_map(|share| share.join().unwrap()).collect()
    });
    for (seed, status, breach) in outcomes {
        *statuses.entry(format!("{status:?}")).or_default() += 1;
        if let Some((promise, story)) = breach {
            if broken.get(promise).is_none_or(|seeds| seeds.len() < 5) {
                println!("seed {seed} breaks \"{promise}\"\n{story}");
            }
            broken.entry(promise).or_default().push(seed);
        }
    }
    println!("{statuses:?}");
    assert!(broken.is_empty(), "broken promises, with their seeds: {broken:?}");

    // An agent that gave up at once would keep every promise.
    let played: usize = statuses.values().sum();
    if played >= SEEDS.count() {
        assert!(statuses["Complete"] > played / 4);
        assert_eq!(statuses.len(), 9, "some status was never reached");
    }
}
