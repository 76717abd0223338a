//! Which requests an action caused, and what the server said to them.

use surefoot::guard::{Cause, Channel, Motive, Request, Server, Traffic};
use surefoot::proof::Answer;
use url::Url;

const OK: Answer = Answer::Status(200);
const FAILED: Answer = Answer::Status(500);

/// From a line such as `POST /api/pay`. Its id is the line.
fn request(line: &str, body: &str) -> Request {
    let (method, address) = line.split_once(' ').unwrap();
    let url = Url::parse("https://shop.test/").unwrap().join(address).unwrap();
    Request::new(line.into(), Channel::Fetch, method, &url, body, url.host_str() == Some("shop.test"))
}

#[derive(Default)]
struct Log(Traffic);

impl Log {
    /// The same button is the same key.
    fn click(&mut self, step: u32, button: char, at: u32) {
        self.0.begin(Cause { step, key: button.into(), motive: Motive::Press }, at);
    }

    fn server(&self) -> Server {
        self.0.writes().server(self.0.cause())
    }

    fn send(&mut self, line: &str, at: u32) {
        self.0.sent(request(line, ""), at);
    }

    fn exchange(&mut self, line: &str, answer: Answer, at: u32) {
        self.send(line, at);
        self.0.answered(line, answer, at + 20);
    }
}

fn after_a_click() -> Log {
    let mut log = Log::default();
    log.click(1, 'A', 1000);
    log
}

#[test]
fn a_read_forbids_a_retry_and_proves_nothing() {
    let mut log = after_a_click();
    log.exchange("GET /api/vote", OK, 1010);

    assert!(log.0.left_for(1) && !log.0.wrote_for(1));
    assert_eq!(log.server(), Server::Unseen);
}

#[test]
fn a_write_is_in_doubt_until_the_server_answers() {
    for (answer, server, doubts) in [
        (OK, Server::Accepted, 0),
        (Answer::Status(303), Server::Accepted, 0),
        (Answer::Status(422), Server::Refused, 0),
        (Answer::of(200, r#"{"errors": [{}]}"#), Server::Refused, 0),
        (Answer::Dropped("reset".into()), Server::Refused, 1),
        (Answer::Abandoned, Server::Unseen, 1),
    ] {
        let mut log = after_a_click();
        log.send("POST /api/pay", 1010);
        assert_eq!((log.0.open_write(), log.0.writes().in_doubt().count()), (Some(("POST /api/pay", 1010)), 1));

        log.0.answered("POST /api/pay", answer.clone(), 9000);
        assert_eq!((log.server(), log.0.writes().in_doubt().count()), (server, doubts), "{answer:?}");
    }
}

#[test]
fn a_poll_is_not_the_clicks_doing_even_right_after_it() {
    let mut log = Log::default();
    log.exchange("GET /api/news/41", OK, 0);
    log.exchange("GET /api/news/42", OK, 1000);
    log.click(1, 'A', 1990);
    log.exchange("GET /api/news/43", OK, 2000);

    assert!(!log.0.left_for(1));
}

#[test]
fn a_poll_that_is_first_seen_after_the_click_is_known_by_its_second_round() {
    let mut log = after_a_click();
    log.exchange("GET /api/news", OK, 1600);
    assert!(log.0.left_for(1));

    log.exchange("GET /api/news", OK, 2600);
    assert!(!log.0.left_for(1));
}

#[test]
fn a_read_like_one_from_before_the_click_is_trusted_once_it_fails_to_come_round() {
    for comes_round in [false, true] {
        let mut log = Log::default();
        log.exchange("GET /api/items?page=1", OK, 0);
        log.click(1, 'A', 990);
        log.exchange("GET /api/items?page=2", OK, 1000);
        assert!(log.0.left_for(1) && !log.0.surely_left_for(1, 2100));

        if comes_round {
            log.exchange("GET /api/items?page=3", OK, 2100);
        }
        assert_eq!(log.0.surely_left_for(1, 3400), !comes_round);
    }
}

#[test]
fn a_round_that_is_a_second_late_is_still_awaited() {
    let mut log = Log::default();
    log.exchange("GET /feed", OK, 0);
    log.click(1, 'A', 990);
    log.exchange("GET /feed", OK, 1000);

    assert!(!log.0.surely_left_for(1, 3000));
}

#[test]
fn a_read_that_leaves_just_before_the_input_is_never_its_answer() {
    for input_at in [1150, 2190] {
        let mut log = Log::default();
        log.exchange("GET /feed", OK, 0);
        log.click(1, 'A', 1050);
        log.exchange("GET /feed", OK, 1100);
        log.0.input(input_at);
        log.exchange("GET /feed", OK, 2200);
        assert!(!log.0.surely_left_for(1, 3200), "{input_at}");

        log.exchange("GET /feed", OK, 3300);
        assert!(!log.0.surely_left_for(1, 20_000), "{input_at}");
    }
}

#[test]
fn a_poll_that_meets_the_second_try_is_not_its_answer() {
    let mut log = Log::default();
    log.exchange("GET /feed", OK, 0);
    log.click(1, 'A', 300);
    log.exchange("GET /feed", OK, 1100);
    log.click(3, 'A', 2190);
    log.exchange("GET /feed", OK, 2200);

    assert!(!log.0.surely_left_for(3, 3200));
}

#[test]
fn a_click_just_after_an_answer_is_no_long_poll() {
    let mut log = Log::default();
    log.send("GET /rows", 0);
    log.0.answered("GET /rows", OK, 320);
    log.click(1, 'A', 380);
    log.exchange("GET /rows", OK, 390);

    assert!(log.0.surely_left_for(1, 2500));
}

#[test]
fn a_long_poll_is_not_waited_for() {
    let mut log = Log::default();
    log.send("GET /api/wait", 0);
    log.click(1, 'A', 5000);
    log.0.answered("GET /api/wait", OK, 5050);
    log.send("GET /api/wait", 5060);

    assert_eq!((log.0.left_for(1), log.0.open_read(true)), (false, None));
}

#[test]
fn a_flood_is_not_waited_for_but_a_read_for_each_key_is() {
    for is_typed in [false, true] {
        let mut log = Log::default();
        for at in (0..1000).step_by(20) {
            if is_typed {
                log.0.input(at);
            }
            log.send("GET /api/quote", at);
            log.0.answered("GET /api/quote", OK, at + 1);
        }
        log.click(1, 'A', 1000);
        log.0.input(1000);
        log.send("GET /api/quote", 1005);

        assert_eq!(log.0.open_read(true).is_some(), is_typed);
    }
}

#[test]
fn the_last_attempt_decides() {
    let mut log = after_a_click();
    log.exchange("POST /api/pay", FAILED, 1010);
    assert_eq!(log.0.writes().refusal().unwrap().reason, "the server refused POST /api/pay with status 500");

    log.exchange("POST /api/pay", FAILED, 2000);
    assert_eq!(log.server(), Server::Refused);

    log.exchange("POST /api/pay", OK, 4000);
    assert_eq!(log.server(), Server::Accepted);
}

#[test]
fn only_the_same_deed_makes_up_for_a_refusal() {
    for (button, server) in [('A', Server::Accepted), ('B', Server::Refused)] {
        let mut log = after_a_click();
        log.exchange("POST /api/cart", FAILED, 1010);
        log.click(2, button, 2000);
        log.exchange("POST /api/cart", OK, 2010);

        assert_eq!(log.server(), server);
    }
}

#[test]
fn analytics_neither_forbid_a_retry_nor_refuse() {
    for line in ["POST /analytics/click", "POST /g/collect", "POST https://o1.ingest.sentry.test/api/1/envelope"] {
        let mut log = after_a_click();
        log.exchange(line, FAILED, 1010);

        assert_eq!((log.0.left_for(1), log.server()), (false, Server::Unseen), "{line}");
    }
}

#[test]
fn business_that_sounds_like_analytics_is_business() {
    for line in ["POST /payments/collect", "POST /metrics/12/delete", "DELETE /metrics/12"] {
        assert!(!request(line, "").is_analytics, "{line}");
    }
}

#[test]
fn what_may_be_analytics_is_excused_only_beside_an_accepted_write() {
    let mut log = after_a_click();
    log.exchange("POST /api/events", FAILED, 1010);
    assert_eq!(log.server(), Server::Refused);

    log.exchange("POST /api/save", OK, 1040);
    assert_eq!(log.server(), Server::Accepted);
}

#[test]
fn another_site_can_refuse_a_press_but_not_vouch_for_it() {
    for (answer, server) in
        [(FAILED, Server::Refused), (OK, Server::Unseen), (Answer::Dropped("blocked".into()), Server::Unseen)]
    {
        let mut log = after_a_click();
        log.exchange("POST https://bank.test/charge", answer, 1010);
        assert_eq!((log.0.wrote_for(1), log.server()), (true, server));

        log.exchange("POST /api/order", OK, 1040);
        assert_eq!(log.server(), Server::Accepted);
    }
}

#[test]
fn a_write_with_the_tasks_values_is_the_tasks_whatever_it_is_called() {
    for line in ["POST /collect", "POST https://forms.test/f/1"] {
        for (answer, server) in [(OK, Server::Accepted), (FAILED, Server::Refused)] {
            let mut log = after_a_click();
            log.0.sent(Request { carries_values: true, ..request(line, "") }, 1010);
            log.0.answered(line, answer, 1030);

            assert_eq!(log.server(), server, "{line}");
        }
    }
}

#[test]
fn a_sign_in_vouches_for_nothing() {
    let mut log = Log::default();
    log.0.begin(Cause { step: 1, key: 0, motive: Motive::SignIn }, 1000);
    log.exchange("POST /session", OK, 1010);
    assert_eq!((log.0.writes().accepted_since(1), log.server()), (false, Server::Accepted));

    log.click(2, 'A', 2000);
    assert_eq!(log.server(), Server::Unseen);
}

#[test]
fn closing_an_overlay_says_nothing_of_the_task() {
    let mut log = Log::default();
    log.0.begin(Cause { step: 1, key: 0, motive: Motive::Aside }, 1000);
    log.exchange("POST /api/consent", FAILED, 1010);

    assert_eq!(log.server(), Server::Unseen);
}

#[test]
fn a_late_write_stays_the_clicks_although_an_overlay_was_closed_meanwhile() {
    let mut log = after_a_click();
    log.0.begin(Cause { step: 2, key: 0, motive: Motive::Aside }, 2000);
    log.exchange("POST /api/pay", FAILED, 4000);

    assert_eq!((log.0.wrote_for(1), log.server()), (true, Server::Refused));
}

#[test]
fn graphql_writes_only_with_a_mutation() {
    for (body, is_write) in [
        (r#"{"query": "query Cart { cart { id } }"}"#, false),
        (r#"{"query": "mutation Pay { pay { id } }"}"#, true),
        (r#"[{"query": "{ cart { id } }"}, {"query": "mutation { pay }"}]"#, true),
        (r#"{"operationName": "Persisted", "extensions": {}}"#, true),
    ] {
        assert_eq!(request("POST /graphql", body).is_write, is_write, "{body}");
    }
    assert!(request("POST /search", r#"{"query": "blue mug"}"#).is_write);
}

#[test]
fn graphql_fails_in_its_body() {
    assert!(!Answer::of(200, r#"{"errors": [{"message": "no"}]}"#).is_success());
    assert!(!Answer::of(200, r#"[{"data": {}}, {"errors": [{}]}]"#).is_success());
    assert_eq!(Answer::of(200, r#"{"data": {}, "errors": []}"#), OK);
}

#[test]
fn a_request_keeps_no_query_and_no_body() {
    let url = Url::parse("https://shop.test/login?token=hunter").unwrap();
    let request = Request::new("1".into(), Channel::Fetch, "POST", &url, "password=hunter", true);

    assert!(!serde_json::to_string(&request).unwrap().contains("hunter"));
}
