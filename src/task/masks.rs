//! The values that nothing leaving a run may show, each with the name that stands in its place.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::{Step, Task, Verb};
use crate::page::{Words, words_of};

/// A shorter value is too common to be masked anywhere but in its address.
const SHORTEST_ALONE: usize = 8;
/// Under one of these names, only a long value is a credential.
const OFTEN_CREDENTIALS: [&str; 8] = ["key", "code", "sig", "signature", "auth", "session", "jwt", "ticket"];
const SHORTEST_CREDENTIAL: usize = 12;
const MOST_ADDRESSES: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Masks(BTreeSet<(String, String)>);

impl Masks {
    pub fn add_run(&mut self, task: &Task, secrets: &BTreeMap<String, String>) {
        self.0.extend(secrets.clone());
        self.add_address(&task.url);
        self.add_addresses(&task.steps, task);
    }

    pub fn add_addresses(&mut self, steps: &[Step], task: &Task) {
        let addresses = steps.iter().flat_map(Step::walk).filter(|step| step.verb() == Verb::Goto).map(Step::subject);
        for address in addresses.filter(|address| address.contains(['=', '@'])).take(MOST_ADDRESSES) {
            self.add_address(&task.render_url(address).to_string());
        }
    }

    /// Its password, and each token in its query or fragment.
    pub fn add_address(&mut self, address: &str) {
        let (place, rest) = address.split_once(['?', '#']).unwrap_or((address, ""));
        let authority = place.split_once("//").and_then(|(_, rest)| rest.split('/').next());
        if let Some((user, password)) = authority.and_then(|it| it.rsplit_once('@')?.0.split_once(':')) {
            self.add("password", password, &format!("{user}:{password}"));
        }
        for pair in rest.split(['&', '?', '#', ';']) {
            let Some((name, value)) = pair.split_once('=') else { continue };
            let words = words_of(name);
            let is_likely = || words.split(' ').any(|word| OFTEN_CREDENTIALS.contains(&word));
            if Words::Secret.occur_in_words(&words) || (value.len() >= SHORTEST_CREDENTIAL && is_likely()) {
                self.add(&words.replace(' ', "_"), value, pair);
            }
        }
    }

    pub fn add_secret(&mut self, name: &str, value: &str) {
        self.add(name, value, value);
    }

    fn add(&mut self, name: &str, value: &str, in_context: &str) {
        if !value.is_empty() && !value.contains("{{") {
            let value = if value.len() < SHORTEST_ALONE { in_context } else { value };
            self.0.insert((name.into(), percent_decode_str(value).decode_utf8_lossy().into()));
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter().map(|(name, value)| (name, value))
    }
}

#[test]
fn an_address_gives_up_its_credentials_and_nothing_else() {
    for (address, found) in [
        ("https://ada:plum%2F4711x@a.test/x?page=2", "password=plum/4711x"),
        ("https://ada:pw@a.test/", "password=ada:pw"),
        (
            "/in?next=/a@b&accessToken=abcd1234efgh#/x?api_key=0123456789ab",
            "access_token=abcd1234efgh api_key=0123456789ab",
        ),
        ("https://a.test/?pin=4711", "pin=pin=4711"),
        ("https://a.test:8080/a:b@c?code=US&key=name&id=0123456789abcdef&token={{token}}", ""),
    ] {
        let mut masks = Masks::default();
        masks.add_address(address);
        assert_eq!(Vec::from_iter(masks.iter().map(|(name, value)| format!("{name}={value}"))).join(" "), found);
    }
}
