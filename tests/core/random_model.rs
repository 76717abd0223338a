//! The promises, held against a model that acts at random.

use serde_json::json;
use surefoot::fixture::{Fault, FixtureDriver, Site};
use surefoot::plan::{Briefing, Command, Decision, Move};
use surefoot::state::Status;

use crate::dice::Dice;
use crate::story::{form, parse};

const BUDGET: u32 = 20;

fn random_move(dice: &mut Dice, briefing: &Briefing) -> Move {
    let numbers: Vec<&str> = briefing.page.text.split('[').skip(1).filter_map(|rest| rest.split(']').next()).collect();
    let control = dice.pick(&[&numbers[..], &["Pay", "999"]].concat());
    let (action, target, value) = match dice.roll(0..10) {
        0..3 => (Command::Click, control, dice.pick(&["", "", "confirm", "double"])),
        3..5 => (Command::Fill, control, dice.pick(&["Ada", "Grace", "true", "Pay"])),
        5..7 => (Command::Press, dice.pick(&["Enter", "Space", "Tab", "Escape"]), ""),
        7 => (Command::Done, dice.pick(&["Thank you", "Email", "Paid in full"]), ""),
        _ => {
            (dice.pick(&[Command::Hover, Command::Read, Command::Scroll, Command::Search, Command::More]), control, "")
        }
    };
    Move { action, target: target.into(), value: value.into() }
}

#[test]
fn a_random_model_never_pays_twice_or_unapproved_and_always_ends() {
    let mut completed = 0;
    for seed in 0..1000 {
        let mut dice = Dice(seed);
        let allow = dice.pick(&[&["pay", "send", "delete"][..], &["pay"], &["send", "delete"], &[]]);
        let mut task =
            json!({ "url": "https://library.test/contact", "goal": "Pay the fine", "allow": allow, "budget": BUDGET });
        if dice.one_in(2) {
            task["expect"] = json!({ "text": "Thank you" });
        }
        let faults = [Fault::SilentPage, Fault::DroppedAnswer, Fault::LateEffect(3000), Fault::Refusal(500)];
        let fault = dice.one_in(2).then(|| dice.pick(&faults));
        let site = Site { navigates: dice.one_in(3), ..Site::for_task(&form("Pay")).unwrap() };

        let mut driver = FixtureDriver::new(site, fault);
        driver.time_limit_ms = 3_600_000;
        driver.model = Some(Box::new(move |briefing| Decision {
            actions: (0..dice.roll(1..3)).map(|_| random_move(&mut dice, briefing)).collect(),
            ..Decision::default()
        }));
        let report = driver.run(parse(&task));
        driver.linger(60_000);

        let story = format!("seed {seed}, allowing {allow:?}: {report:#?}");
        assert!(driver.writes() <= usize::from(allow.contains(&"pay")), "{} payments, {story}", driver.writes());
        assert!(report.status != Status::Error && report.model_calls <= 2 * BUDGET, "{story}");
        if report.status == Status::Complete {
            assert_eq!(driver.commits().len(), 1, "{story}");
            completed += 1;
        }
    }
    assert!(completed >= 10, "only {completed} runs got far enough to test completion");
}
