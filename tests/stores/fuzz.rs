//! Garbled exports and stored documents.

use futures_util::FutureExt;
use serde_json::{Value, json};
use surefoot::learn::Macro;
use surefoot::services::memory::{ApprovalKey, ImportError, Memory};
use surefoot::services::store::{Change, Document, Place, SqliteStore, Store, StoreError};

use crate::garble::cases;
use crate::suite::{GOAL, SITE, START, macro_json};

/// SQLite's futures are ready at once.
fn now<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().unwrap()
}

/// In the temporary database that SQLite makes for an empty path.
fn memory_with(documents: &[(&'static str, &str, String)]) -> Memory<SqliteStore> {
    let store = SqliteStore::open("".as_ref()).unwrap();
    let write = |(kind, key, json): &(&'static str, &str, String)| {
        (Place { kind, key: (*key).into() }, Some(Document { json: json.clone(), expires_at: None }))
    };
    now(store.commit(&Change { reads: Vec::new(), writes: documents.iter().map(write).collect() })).unwrap();
    Memory::new(store, ApprovalKey([1; 32]), || START)
}

#[test]
fn a_garbled_export_imports_nothing_or_can_be_passed_on() {
    let file = json!({ "version": 1, "macros": [macro_json(GOAL, START), macro_json("Leave", START)] });
    let mut imported = 0;
    cases(400, |dice| {
        let (memory, other) = (memory_with(&[]), memory_with(&[]));
        match now(memory.import(&dice.garble(&file))) {
            Ok(_) => {
                let export = now(memory.export()).unwrap();
                now(other.import(&export)).unwrap();
                assert_eq!(now(other.export()).unwrap(), export);
                imported += 1;
            }
            Err(error) => assert!(matches!(error, ImportError::File(_)) && now(memory.macros()).unwrap().is_empty()),
        }
    });
    assert!(imported > 10, "{imported}");
}

#[test]
fn a_garbled_document_is_read_or_named_and_approves_nothing_new() {
    let id = Macro::id_of(SITE, GOAL);
    let whole = [
        ("macro", &*id, include_str!("formats/macro.json")),
        ("run", "r", include_str!("formats/run.json")),
        ("steps", "r", include_str!("formats/steps.json")),
    ];
    let original = now(memory_with(&[("macro", &id, whole[0].2.into())]).macros()).unwrap().remove(0);
    assert!(original.steps[1].by_person);
    cases(400, |dice| {
        let garbled =
            whole.map(|(kind, key, json)| (kind, key, dice.garble(&serde_json::from_str::<Value>(json).unwrap())));
        let memory = memory_with(&garbled);

        for known in now(memory.macros()).unwrap_or_default() {
            assert!(known.steps == original.steps || known.steps.iter().all(|step| !step.by_person));
        }
        let outcomes = [
            now(memory.count_success(&id, START)).err(),
            now(memory.run("r")).err(),
            now(memory.pin("r", true)).err(),
            now(memory.runs()).err(),
        ];
        for error in outcomes.into_iter().flatten() {
            assert!(matches!(error, StoreError::Damaged { .. } | StoreError::Newer { .. }), "{error}");
        }
    });
}
