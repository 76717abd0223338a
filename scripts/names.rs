//! Reads snapshots as JSON lines, and prints for each the role and accessible name of every node marked `data-ax`.
//! `tests/gym/names.mjs` compares them with Chromium's own.

use std::collections::BTreeMap;

use surefoot::page::Observation;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let page = Observation::new(serde_json::from_str(&line?)?, Vec::new());
        let marked = page.nodes().filter_map(|node| {
            Some((node.facts().attribute("data-ax")?, (node.role().name(), node.accessible_name())))
        });
        println!("{}", serde_json::to_string(&marked.collect::<BTreeMap<_, _>>())?);
    }
    Ok(())
}
