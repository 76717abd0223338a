//! Scores, the trial of rules, and when auto-improve stops.

use surefoot::browser::Usage;
use surefoot::guard::{Server, Verdict};
use surefoot::learn::{Author, MOST_RULES, Merit, Rule, RuleError, Rulebook, Scores, Series, SeriesEnd, Trial, Turn};
use surefoot::plan::{Command, Decision, Move};
use surefoot::run::{DriverKind, Report};
use surefoot::state::{Source, Status, TraceEntry};

const FAILURE: Merit = Merit { is_success: false, efficiency: 0.5, judged: Some(0.25) };
const SUCCESS: Merit = Merit { is_success: true, ..FAILURE };

/// Each step is "SOURCE ACTION TARGET EVIDENCE", and changed nothing if its evidence is "-".
fn report(status: Status, steps: &[&str]) -> Report {
    let entry = |(line, step): (&&str, u32)| {
        let [source, action, target, evidence] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let source: Source = serde_json::from_value(source.into()).unwrap();
        let result = Some(if evidence == "-" { Verdict::NoChange } else { Verdict::StateChanged });
        let action = serde_json::from_value(action.into()).unwrap();
        let (target, evidence) = (target.into(), Some(evidence.into()));
        TraceEntry { step, action, target, source, ts: 0, result, evidence }
    };
    let trace = steps.iter().zip(1..).map(entry).collect();
    Report { trace, ..Report::before_start(DriverKind::Fixture, status, String::new()) }
}

fn scores(status: Status, steps: &[&str], turns: &[(u32, Command)]) -> [f64; 4] {
    let turn = |&(after_step, action): &(u32, Command)| Turn {
        after_step,
        chosen: vec![Move { action, target: "7".into(), value: String::new() }],
        ..Turn::default()
    };
    let (report, mut turns) = (report(status, steps), turns.iter().map(turn).collect::<Vec<_>>());
    Turn::link(&mut turns, &report.trace);
    Scores::of(&report, &turns).computed().map(|(_, score)| score)
}

fn rule(text: &str, author: Author) -> Rule {
    Rule::new("https://shop.example", text, author, 0).unwrap()
}

fn on_trial(text: &str) -> Rule {
    Rule { trial: Some(Trial { goal: "Buy".into(), to_beat: FAILURE }), ..rule(text, Author::Model) }
}

#[test]
fn reading_paging_and_closing_an_overlay_are_no_waste_and_no_loop() {
    let read = "model read Total -";
    let steps = ["recovery dismiss Offer -", read, read, "model click Next 2", "model click Next 3"];
    assert_eq!(scores(Status::Complete, &steps, &[]), [1.0, 1.0, 1.0, 0.0]);
    assert_eq!(scores(Status::Complete, &["task click More ok", "task click More ok"], &[]), [1.0, 1.0, 1.0, 0.0]);
}

#[test]
fn retries_and_circles_cost_efficiency_and_loop_avoidance() {
    let retry = "recovery click Save -";
    let dead = ["task click Save -", "recovery press Escape -", retry, "recovery scroll down -", retry];
    assert_eq!(scores(Status::Stalled, &dead, &[]), [0.0, 0.0, 0.33, 0.0]);
    let [there, back] = ["model click Help help", "model click Back home"];
    assert_eq!(scores(Status::Stalled, &[there, back, there, back], &[]), [0.0, 0.5, 0.5, 0.0]);
}

#[test]
fn a_turn_that_leads_nowhere_is_waste_but_a_look_and_the_last_word_are_not() {
    let turns = [
        (0, Command::Search),
        (0, Command::Click),
        (1, Command::Done),
        (1, Command::Done),
        (1, Command::Click),
        (2, Command::Done),
    ];
    assert_eq!(scores(Status::Complete, &["model click A a", "model click B b"], &turns), [1.0, 0.5, 0.75, 0.0]);
}

#[test]
fn cache_use_is_the_macros_share_of_the_chosen_actions() {
    let steps = ["macro click A -", "recovery click A a", "macro fill B b", "macro fill C c", "model click D d"];
    assert_eq!(scores(Status::Complete, &steps, &[])[3], 0.75);
    assert_eq!(scores(Status::Blocked, &[], &[]), [0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_turn_is_redacted_before_it_is_cut_and_only_late_ones_keep_their_page() {
    let seen = format!("{}heron", "é".repeat(5999));
    let decision = Decision { reasoning: "heron".into(), ..Decision::default() };
    let redact = |text: &mut String| *text = text.replace("heron", "{{pin}}");
    let turn = Turn { seen, ..Turn::default() }.answered(&Ok(Ok(decision)), Usage::default(), redact);
    assert!(turn.seen.ends_with("é{{…") && turn.reasoning == "{{pin}}");

    let mut turns = Vec::new();
    (0..50).for_each(|_| turn.clone().append_to(&mut turns));
    assert_eq!(turns.iter().position(|turn| !turn.seen.is_empty()), Some(10));
}

#[test]
fn doing_better_is_succeeding_wasting_less_or_getting_clearly_further() {
    for (merit, other, is_better) in [
        (SUCCESS, FAILURE, true),
        (SUCCESS, SUCCESS, false),
        (Merit { efficiency: 0.6, ..SUCCESS }, SUCCESS, true),
        (Merit { efficiency: 1.0, judged: Some(1.0), ..FAILURE }, SUCCESS, false),
        (Merit { efficiency: 1.0, judged: Some(0.4), ..FAILURE }, FAILURE, false),
        (Merit { judged: Some(0.5), ..FAILURE }, FAILURE, true),
        (FAILURE, Merit { judged: None, ..FAILURE }, false),
    ] {
        assert_eq!(merit.beats(other), is_better, "{merit:?} against {other:?}");
    }
}

#[test]
fn a_full_book_loses_its_oldest_learned_rule_and_never_the_users() {
    let author = |number| if number == 3 { Author::Model } else { Author::User };
    let mut book =
        Rulebook { rules: (0..MOST_RULES).map(|number| rule(&number.to_string(), author(number))).collect() };
    assert_eq!(book.add(rule("more", Author::User)), Err(RuleError::Full));

    book.add(on_trial("new")).unwrap();
    assert_eq!(book.settle(&[on_trial("new")], SUCCESS).kept, ["new"]);
    assert!(book.rules.len() == MOST_RULES && book.rules.iter().all(|rule| rule.text != "3"));

    book.edit(&on_trial("new").id, "mine").unwrap();
    book.add(on_trial("newer")).unwrap();
    assert_eq!(book.settle(&[on_trial("newer")], SUCCESS).dropped, ["newer"]);

    (0..50).for_each(|number| book.add(on_trial(&format!("trial {number}"))).unwrap());
    assert_eq!(book.rules.len(), MOST_RULES + 9);
}

#[test]
fn a_rule_is_one_short_visible_line() {
    assert_eq!(rule(" Open\n\x1bthe\u{e0041}  cart\u{202e}", Author::User).text, "Open the cart");
    let new = |text: &str| Rule::new("", text, Author::User, 0).err();
    assert_eq!(
        [new("\n"), new(&"é".repeat(200)), new(&"é".repeat(201))],
        [Some(RuleError::Empty), None, Some(RuleError::TooLong)]
    );
}

#[test]
fn a_series_stops_at_any_sign_of_a_commit_unless_the_task_is_repeatable() {
    let end = |report: &Report, is_repeatable| Series::first(0, 2).unwrap().after(report, is_repeatable).end;
    let failed = report(Status::Blocked, &[]);
    assert_eq!(end(&failed, false), None);
    for touched in [
        Report { commits: vec![1], ..failed.clone() },
        Report { in_doubt: vec![1], ..failed.clone() },
        Report { server: Server::Refused, ..failed.clone() },
    ] {
        assert_eq!([end(&touched, false), end(&touched, true)], [Some(SeriesEnd::MayHaveCommitted), None]);
    }
    assert_eq!(end(&report(Status::Cancelled, &[]), true), Some(SeriesEnd::Cancelled));
    assert_eq!(end(&report(Status::Error, &[]), true), Some(SeriesEnd::Failed));
    let second = Series::first(0, 2).unwrap().next().unwrap();
    assert_eq!(second.after(&failed, true).next(), Err(SeriesEnd::LimitReached));
    assert!(Series::first(0, 0).is_err() && Series::first(0, 21).is_err());
}
