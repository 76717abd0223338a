//! What every store must do. `main.rs` runs it against SQLite and Redis, `browser.rs` against IndexedDB.

mod runs;

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use serde_json::{Value, json};
use surefoot::guard::Verdict;
use surefoot::learn::{Author, Macro, Merit, Teacher, Trial};
use surefoot::run::{DriverKind, Report};
use surefoot::services::memory::{
    ApprovalKey, Imported, MAX_IMPORT_BYTES, MAX_SCREENSHOT_BYTES, MOST_SCREENSHOTS, Memory, Retention, RunRecord,
};
use surefoot::services::store::{Change, Document, Place, Store, StoreError};
use surefoot::state::{Source, Status, TraceEntry};

pub use self::runs::*;

/// Gives the names of all cases to the macro `$runner`.
macro_rules! with_cases {
    ($runner:ident) => {
        $runner! {
            documents_are_kept_by_kind_and_key,
            a_stale_change_writes_nothing,
            only_what_has_expired_is_removed,
            a_macro_is_found_by_its_site_and_goal,
            the_same_route_gains_a_success_and_another_starts_afresh,
            a_macro_expires_30_days_after_its_last_success,
            a_recording_never_expires_even_when_repaired,
            a_forgotten_macro_stays_forgotten,
            eight_writers_lose_no_count,
            approval_returns_only_to_the_installation_that_gave_it,
            an_altered_route_has_no_approval,
            approval_is_neither_exported_nor_imported,
            a_bad_file_imports_nothing_and_names_the_place,
            an_import_reports_what_has_expired,
            a_newer_document_is_refused_untouched,
            a_damaged_macro_is_named_and_can_be_forgotten,
            a_site_remembers_how_it_was_seen,
            steps_expire_after_a_day_and_runs_after_a_week,
            a_pinned_run_is_kept_until_it_is_unpinned,
            a_new_retention_holds_for_old_runs,
            a_screenshot_lasts_as_long_as_its_run,
            only_the_newest_and_the_pinned_screenshots_are_kept,
            a_job_in_doubt_is_refused_until_it_is_checked,
            a_clients_presses_are_kept_for_a_day,
            a_rule_is_on_trial_for_its_own_goal_until_it_is_settled_or_lapses,
            an_edited_rule_is_the_users_and_outlives_its_trial,
            the_documents_keep_their_format,
        }
    };
}
pub(crate) use with_cases;

pub const SITE: &str = "https://shop.example";
pub const GOAL: &str = "Buy {{item}}";
pub const START: u64 = 1_700_000_000_000;
pub const DAY: u64 = 24 * 60 * 60 * 1000;

/// One store, empty at first, which can be opened many times.
pub trait Backend {
    type Store: Store;

    async fn open(&self) -> Self::Store;

    /// As the installation with the key `key` sees it at `now`.
    async fn memory_at(&self, key: u8, now: u64) -> Memory<Self::Store> {
        Memory::new(self.open().await, ApprovalKey([key; 32]), move || now)
    }

    async fn memory(&self) -> Memory<Self::Store> {
        self.memory_at(1, START).await
    }

    async fn put(&self, kind: &'static str, key: &str, json: &str, expires_at: Option<u64>) {
        let writes = vec![(place(kind, key), Some(Document { json: json.into(), expires_at }))];
        assert!(self.open().await.commit(&Change { reads: Vec::new(), writes }).await.unwrap());
    }

    async fn raw(&self, kind: &'static str, key: &str) -> Option<String> {
        self.open().await.get(&place(kind, key)).await.unwrap()
    }
}

fn place(kind: &'static str, key: &str) -> Place {
    Place { kind, key: key.into() }
}

pub fn macro_json(goal: &str, succeeded_at: u64) -> Value {
    json!({
        "version": 1, "site": SITE, "goal": goal, "taught_by": "task",
        "steps": [
            { "do": { "click": "Add to cart", "in": "{{item}}" }, "seen": { "path": "/shop" } },
            { "do": { "click": "Pay" }, "seen": { "path": "/cart", "role": "button" }, "by_person": true },
        ],
        "expect": { "text": "Thank you" },
        "successes": 1, "failures": 0, "succeeded_at": succeeded_at,
    })
}

pub fn purchase() -> Macro {
    serde_json::from_value(macro_json(GOAL, START)).unwrap()
}

fn repaired() -> Macro {
    let mut repaired = purchase();
    repaired.steps[1].seen.path = "/checkout".into();
    repaired.steps[1].by_person = false;
    Macro { taught_by: Teacher::Model, ..repaired }
}

pub fn run(id: &str, started_at: u64) -> RunRecord {
    let (action, target, result) = (surefoot::task::Verb::Click, "Pay".into(), Some(Verdict::NoChange));
    let trace = vec![TraceEntry { step: 1, action, target, source: Source::Task, ts: 7, result, evidence: None }];
    let report = Report { trace, ..Report::before_start(DriverKind::Browser, Status::Stalled, "stuck".into()) };
    RunRecord::new(id.into(), Some(GOAL.into()), SITE.into(), started_at, report)
}

pub async fn found(memory: &Memory<impl Store>) -> Option<Macro> {
    memory.macro_for(SITE, GOAL).await.unwrap()
}

pub async fn counts(memory: &Memory<impl Store>) -> (u32, u32) {
    found(memory).await.map(|known| (known.successes, known.failures)).unwrap()
}

async fn approved(memory: &Memory<impl Store>) -> Vec<bool> {
    found(memory).await.unwrap().steps.iter().map(|step| step.by_person).collect()
}

pub async fn documents_are_kept_by_kind_and_key(backend: &impl Backend) {
    let (key, json) = ("a:b 'ü' 👋", "{\"text\":\"\\\"Größe\\n\\u0000 👋\"}");
    backend.put("run", key, json, None).await;
    backend.put("runs", key, "{}", None).await;
    let store = backend.open().await;
    assert_eq!(store.list("run").await.unwrap(), [(key.into(), json.into())]);

    let change =
        Change { reads: vec![(place("run", key), Some(json.into()))], writes: vec![(place("run", key), None)] };
    assert!(store.commit(&change).await.unwrap());
    assert_eq!((backend.raw("run", key).await, backend.raw("runs", key).await), (None, Some("{}".into())));
}

pub async fn a_stale_change_writes_nothing(backend: &impl Backend) {
    backend.put("note", "a", "new", None).await;
    for (key, seen) in [("a", Some("old")), ("a", None), ("gone", Some("old"))] {
        let reads = vec![(place("note", "b"), None), (place("note", key), seen.map(String::from))];
        let writes = vec![(place("note", "a"), None)];
        assert!(!backend.open().await.commit(&Change { reads, writes }).await.unwrap());
    }
    assert_eq!(backend.raw("note", "a").await.unwrap(), "new");
}

pub async fn only_what_has_expired_is_removed(backend: &impl Backend) {
    let lives = [("due:1", Some(START)), ("later", Some(START + 1)), ("saved", Some(1)), ("saved", None)];
    for (key, expires_at) in lives.into_iter().chain([("far", Some(u64::MAX))]) {
        backend.put("note", key, "{}", expires_at).await;
    }
    let store = backend.open().await;
    store.remove_expired(START).await.unwrap();
    let mut keys: Vec<_> = store.list("note").await.unwrap().into_iter().map(|(key, _)| key).collect();
    keys.sort();
    assert_eq!(keys, ["far", "later", "saved"]);
}

pub async fn a_macro_is_found_by_its_site_and_goal(backend: &impl Backend) {
    let memory = backend.memory().await;
    memory.learn(purchase()).await.unwrap();
    memory.learn(Macro { site: "https://other.example".into(), ..purchase() }).await.unwrap();

    let www = "https://www.shop.example";
    assert_eq!(memory.macro_for(www, "buy  {{ item }}.").await.unwrap(), Some(purchase()));
    assert_eq!(memory.macro_for(SITE, "Sell {{item}}").await.unwrap(), None);
    assert_eq!(memory.macros_of(www).await.unwrap(), [purchase()]);
    assert_eq!(memory.macros().await.unwrap().len(), 2);
}

pub async fn the_same_route_gains_a_success_and_another_starts_afresh(backend: &impl Backend) {
    let memory = backend.memory().await;
    memory.learn(purchase()).await.unwrap();
    memory.learn(purchase()).await.unwrap();
    assert_eq!(counts(&memory).await, (2, 0));
    memory.count_failure(&purchase().id()).await.unwrap();
    memory.learn(purchase()).await.unwrap();
    assert_eq!(counts(&memory).await, (1, 0), "teaching again starts afresh");

    memory.learn(repaired()).await.unwrap();
    assert_eq!(found(&memory).await, Some(repaired()));
}

pub async fn a_macro_expires_30_days_after_its_last_success(backend: &impl Backend) {
    let (memory, id, end) = (backend.memory().await, purchase().id(), START + 40 * DAY);
    memory.learn(purchase()).await.unwrap();
    memory.count_success(&id, START + 10 * DAY).await.unwrap();
    memory.prune(end - 1).await.unwrap();
    assert_eq!(counts(&backend.memory_at(1, end - 1).await).await, (2, 0));

    assert_eq!(found(&backend.memory_at(1, end).await).await, None);
    memory.prune(end).await.unwrap();
    assert_eq!(backend.raw("macro", &id).await, None);
}

pub async fn a_recording_never_expires_even_when_repaired(backend: &impl Backend) {
    let memory = backend.memory_at(1, START + 999 * DAY).await;
    for taught in [Macro { taught_by: Teacher::Recording, ..purchase() }, purchase(), repaired()] {
        memory.learn(taught).await.unwrap();
        memory.prune(START + 999 * DAY).await.unwrap();
        assert_eq!(found(&memory).await.unwrap().taught_by, Teacher::Recording);
    }
}

pub async fn a_forgotten_macro_stays_forgotten(backend: &impl Backend) {
    let (memory, id) = (backend.memory().await, purchase().id());
    memory.learn(purchase()).await.unwrap();
    assert!(memory.forget(&id).await.unwrap());
    memory.count_success(&id, START).await.unwrap();
    assert!(!memory.forget(&id).await.unwrap());
}

/// Lets the other writers in between each read and its commit, and counts the conflicts.
struct Interleaved<S>(S, Rc<Cell<u32>>);

impl<S: Store> Store for Interleaved<S> {
    async fn get(&self, place: &Place) -> Result<Option<String>, StoreError> {
        self.0.get(place).await
    }

    async fn list(&self, kind: &str) -> Result<Vec<(String, String)>, StoreError> {
        self.0.list(kind).await
    }

    async fn commit(&self, change: &Change) -> Result<bool, StoreError> {
        let mut has_yielded = false;
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut has_yielded, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        self.0.commit(change).await.inspect(|is_made| self.1.update(|conflicts| conflicts + u32::from(!is_made)))
    }

    async fn remove_expired(&self, now: u64) -> Result<(), StoreError> {
        self.0.remove_expired(now).await
    }
}

/// Adds three successes and one failure.
pub async fn count_as_one_of_eight(memory: &Memory<impl Store>) {
    memory.count_failure(&purchase().id()).await.unwrap();
    for _ in 0..3 {
        memory.count_success(&purchase().id(), START).await.unwrap();
    }
}

async fn eight_at_once(write: impl AsyncFn()) {
    let mut writers: Vec<_> = (0..8).map(|_| Box::pin(write())).collect();
    poll_fn(|context| {
        writers.retain_mut(|writer| writer.as_mut().poll(context).is_pending());
        if writers.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

/// All learn before any fails, because learning a macro that has failed starts its counts afresh.
pub async fn eight_writers_lose_no_count(backend: &impl Backend) {
    let conflicts = Rc::new(Cell::new(0));
    let open =
        async || Memory::new(Interleaved(backend.open().await, conflicts.clone()), ApprovalKey([1; 32]), || START);
    eight_at_once(async || open().await.learn(purchase()).await.unwrap()).await;
    eight_at_once(async || count_as_one_of_eight(&open().await).await).await;
    assert!(conflicts.get() > 0);
    assert_eq!(counts(&backend.memory().await).await, (32, 8));
}

pub async fn approval_returns_only_to_the_installation_that_gave_it(backend: &impl Backend) {
    let (mine, theirs) = (backend.memory().await, backend.memory_at(2, START).await);
    mine.learn(purchase()).await.unwrap();
    theirs.count_success(&purchase().id(), START).await.unwrap();
    assert_eq!((approved(&mine).await, approved(&theirs).await), (vec![false, true], vec![false, false]));

    let mut same_route = purchase();
    (same_route.steps[0].by_person, same_route.steps[1].by_person) = (true, false);
    theirs.learn(same_route).await.unwrap();
    assert_eq!((approved(&mine).await, approved(&theirs).await), (vec![false, true], vec![true, false]));
}

pub async fn an_altered_route_has_no_approval(backend: &impl Backend) {
    let (memory, id) = (backend.memory().await, purchase().id());
    memory.learn(purchase()).await.unwrap();
    let stored = backend.raw("macro", &id).await.unwrap();
    for (from, to) in [
        ("\"Pay\"", "\"Delete\""),
        ("/cart", "/admin"),
        ("Thank you", "Thanks"),
        ("\"steps\":[1]", "\"steps\":[0,1]"),
        ("\"task\",", "\"task\",\"secrets\":{\"pin\":{\"origins\":[\"https://other.example\"]}},"),
        ("{\"click\":\"Pay\"}", "{\"click\":\"Delete\"},\"by_person\":true"),
    ] {
        backend.put("macro", &id, &stored.replace(from, to), None).await;
        assert_eq!(approved(&memory).await, [false, false], "{to}");
    }
}

pub async fn approval_is_neither_exported_nor_imported(backend: &impl Backend) {
    let memory = backend.memory().await;
    memory.learn(purchase()).await.unwrap();
    let exported = memory.export().await.unwrap();
    let mut bare = macro_json(GOAL, START);
    bare["steps"][1].as_object_mut().unwrap().remove("by_person");
    assert_eq!(serde_json::from_str::<Value>(&exported).unwrap(), json!({ "version": 1, "macros": [bare] }));

    let mut claiming = macro_json(GOAL, START + 999 * DAY);
    claiming["secrets"] = json!({ "pin": { "env": "HOME" } });
    let file = format!("\u{feff}{}", json!({ "version": 1, "macros": [claiming, macro_json("Other", START)] }));
    assert_eq!(memory.import(&file).await.unwrap(), Imported { added: 1, replaced: 1, expired: vec![] });
    assert_eq!(approved(&memory).await, [false, false]);
    let imported = found(&memory).await.unwrap();
    assert_eq!((&imported.secrets["pin"].env, imported.succeeded_at), (&None, START));
}

pub async fn a_bad_file_imports_nothing_and_names_the_place(backend: &impl Backend) {
    let memory = backend.memory().await;
    let with = |key: &str, value: Value| {
        let mut second = macro_json("Other", START);
        second[key] = value;
        json!({ "version": 1, "macros": [macro_json(GOAL, START), second] }).to_string()
    };
    for (file, start, cause) in [
        (with("version", json!(2)), "macros[1].version", "newer Surefoot"),
        (with("site", json!("shop.example")), "macros[1].site", "https://"),
        (with("gaol", json!("x")), "macros[1]", "did you mean \"goal\""),
        (with("goal", json!(GOAL)), "macros[1]", "same site and goal as macros[0]"),
        (with("expect", json!({})), "macros[1].expect", "any page"),
        (with("steps", json!([{ "do": { "fill": "Name" } }])), "macros[1].steps[0].do", "needs \"value\""),
        (r#"{"version": 2, "macros": [], "rules": []}"#.into(), "version", "newer Surefoot"),
        ("{\n\"version\": 1,,".into(), "line 2", "expected a key"),
        (" ".repeat(MAX_IMPORT_BYTES + 1), "the file", "16 MiB"),
    ] {
        let error = memory.import(&file).await.unwrap_err().to_string();
        assert!(error.starts_with(start) && error.contains(cause), "{error}");
    }
    assert_eq!(memory.macros().await.unwrap(), []);
}

pub async fn an_import_reports_what_has_expired(backend: &impl Backend) {
    let file = json!({ "version": 1, "macros": [macro_json("Old", START - 30 * DAY), macro_json(GOAL, START)] });
    let imported = backend.memory().await.import(&file.to_string()).await.unwrap();
    assert_eq!(imported, Imported { added: 1, replaced: 0, expired: vec!["Old".into()] });
}

pub async fn a_newer_document_is_refused_untouched(backend: &impl Backend) {
    let (memory, id, newer) = (backend.memory().await, purchase().id(), r#"{"version":2,"routes":[]}"#);
    backend.put("macro", &id, newer, None).await;
    let file = json!({ "version": 1, "macros": [macro_json("Other", START), macro_json(GOAL, START)] });

    assert!(matches!(memory.macro_for(SITE, GOAL).await, Err(StoreError::Newer { .. })));
    assert!(matches!(memory.learn(purchase()).await, Err(StoreError::Newer { .. })));
    assert!(matches!(memory.forget(&id).await, Err(StoreError::Newer { .. })));
    assert!(memory.import(&file.to_string()).await.is_err());
    assert_eq!(backend.open().await.list("macro").await.unwrap(), [(id, newer.into())]);
}

pub async fn a_damaged_macro_is_named_and_can_be_forgotten(backend: &impl Backend) {
    let memory = backend.memory().await;
    backend.put("macro", "abc", "{\"version\":1", None).await;
    assert!(memory.macros().await.unwrap_err().to_string().starts_with("the stored macro abc is damaged"));
    assert!(memory.forget("abc").await.unwrap());
    assert_eq!(memory.macros().await.unwrap(), []);
}

pub async fn a_site_remembers_how_it_was_seen(backend: &impl Backend) {
    let memory = backend.memory().await;
    assert!(!memory.sees_by_screenshot(SITE).await.unwrap());
    memory.set_sees_by_screenshot(SITE, true).await.unwrap();
    assert!(memory.sees_by_screenshot("https://www.shop.example").await.unwrap());
    assert!(!backend.memory_at(1, START + 30 * DAY).await.sees_by_screenshot(SITE).await.unwrap());
    memory.set_sees_by_screenshot(SITE, false).await.unwrap();
    assert!(!memory.sees_by_screenshot(SITE).await.unwrap());
}

/// The length of the run's trace at that age, if it is found. The same must be left in the store after pruning.
const FAILURE: Merit = Merit { is_success: false, efficiency: 0.5, judged: None };

async fn try_rule(memory: &Memory<impl Store>, text: &str) -> Vec<String> {
    memory.try_rules(SITE, &[text.into()], &Trial { goal: GOAL.into(), to_beat: FAILURE }).await.unwrap()
}

async fn advice(memory: &Memory<impl Store>, site: &str, goal: &str) -> Vec<String> {
    memory.rules_for(site, goal).await.unwrap().into_iter().map(|rule| rule.text).collect()
}

pub async fn a_rule_is_on_trial_for_its_own_goal_until_it_is_settled_or_lapses(backend: &impl Backend) {
    let (memory, later) = (backend.memory().await, backend.memory_at(1, START + 7 * DAY).await);
    assert_eq!(try_rule(&memory, "Open the cart").await, ["Open the cart"]);
    assert!(try_rule(&memory, "open the  cart").await.is_empty());
    assert_eq!(advice(&memory, "https://www.shop.example", GOAL).await, ["Open the cart"]);
    assert!(advice(&memory, SITE, "Other").await.is_empty() && advice(&later, SITE, GOAL).await.is_empty());

    let tried = memory.rules().await.unwrap();
    memory.settle_rules(SITE, &tried, Merit { is_success: true, ..FAILURE }).await.unwrap();
    memory.prune(START + 999 * DAY).await.unwrap();
    assert_eq!(advice(&later, SITE, "Other").await, ["Open the cart"]);
    assert!(advice(&memory, "https://other.example", GOAL).await.is_empty());
}

pub async fn an_edited_rule_is_the_users_and_outlives_its_trial(backend: &impl Backend) {
    let memory = backend.memory().await;
    try_rule(&memory, "Open the cart").await;
    let tried = memory.rules().await.unwrap();
    let edited = memory.edit_rule(&tried[0].id, "Open the basket").await.unwrap();
    assert!(memory.settle_rules(SITE, &tried, FAILURE).await.unwrap().dropped.is_empty());
    assert_eq!((edited.author, memory.rules().await.unwrap()), (Author::User, vec![edited.clone()]));
    assert!(memory.delete_rule(&edited.id).await.unwrap() && !memory.delete_rule(&edited.id).await.unwrap());
    assert_eq!(backend.raw("rules", SITE).await, None);
}

/// With every part that a record can have.
fn reviewed_run() -> RunRecord {
    let (run, steps) = (include_str!("formats/run.json"), include_str!("formats/steps.json"));
    let (mut pinned, steps): (RunRecord, Value) =
        (serde_json::from_str(run).unwrap(), serde_json::from_str(steps).unwrap());
    pinned.turns = serde_json::from_value(steps["turns"].clone()).unwrap();
    RunRecord { report: self::run("r", START).report, ..pinned }
}

/// A change here strands what users have stored: it needs a new version, and a way to read the old one.
pub async fn the_documents_keep_their_format(backend: &impl Backend) {
    let memory = backend.memory().await;
    let documents = [
        ("macro", "16ff8b153be698", include_str!("formats/macro.json")),
        ("run", "r", include_str!("formats/run.json")),
        ("steps", "r", include_str!("formats/steps.json")),
        ("screenshot", "r", r#"{"version":1,"png":"AAAA"}"#),
        ("rules", SITE, include_str!("formats/rules.json")),
        ("site", SITE, r#"{"version":1,"sees_by_screenshot":true,"expires_at":1702592000000}"#),
        ("retention", "runs", r#"{"version":1,"run_days":7,"step_days":1}"#),
    ];
    memory.learn(purchase()).await.unwrap();
    memory.record_run(run("r", START)).await.unwrap();
    memory.save_screenshot("r", "AAAA".into()).await.unwrap();
    memory.record_run(reviewed_run()).await.unwrap();
    try_rule(&memory, "Open the cart").await;
    memory.set_sees_by_screenshot(SITE, true).await.unwrap();
    memory.set_retention(Retention::default()).await.unwrap();
    let parse = |json: &str| serde_json::from_str::<Value>(json).unwrap();
    for (kind, key, pinned) in documents {
        let stored = backend.open().await.list(kind).await.unwrap().remove(0);
        let mut wanted = parse(pinned);
        // A report may lack these keys, as the pinned one does, and is read with them empty.
        if let Some(report) = wanted.get_mut("report").and_then(Value::as_object_mut) {
            let optional =
                parse(r#"{"failed_step":null,"page":null,"writes":[],"unchecked":[],"sign_ins":[],"requests":[]}"#);
            report.extend(optional.as_object().unwrap().clone());
        }
        assert_eq!((&*stored.0, parse(&stored.1)), (key, wanted), "{}", stored.1);
        backend.put(kind, key, pinned, None).await;
    }
    assert_eq!(found(&memory).await, Some(purchase()));
    assert_eq!(memory.run("r").await.unwrap(), Some(reviewed_run()));
    assert_eq!(advice(&memory, SITE, GOAL).await, ["Open the cart"]);
}
