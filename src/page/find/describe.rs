//! From a node back to words: the name, and the `in` if one is needed, that find it and nothing else.

use serde::{Deserialize, Serialize};

use crate::page::{NodeRef, Query, Role, Wanted, fold, has_phrase};

const LONGEST_NAME: usize = 100;
const MANY: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Description {
    pub name: String,
    pub within: Option<String>,
}

impl NodeRef<'_> {
    /// `preferred` are texts, such as parameters' values, that should be used wherever they serve.
    pub fn describe(self, wanted: Wanted, preferred: &[String]) -> Option<Description> {
        let own = self.display_name().trim_matches([' ', '*', ':']).to_string();
        let shown_in = |text: String| preferred.iter().filter(move |value| has_phrase(&text, &fold(value))).cloned();
        // "Pay $64.00" will be "Pay $12.00" next time.
        let without_amount = own
            .split(|letter: char| letter.is_ascii_digit() || "($€£¥".contains(letter))
            .next()
            .map(|name| name.trim().to_string());
        let first_text = self.texts().next().map(|text| text.text().to_string());
        // A widget may be named only by its value, and stand in for a hidden control that has the label.
        let is_for_hidden = |label: &NodeRef| label.labelled_control().is_some_and(|it| it.surface().is_none());
        let around = self.ancestors().take(6).take_while(|up| wanted == Wanted::Field && up.size() < 200);
        let label = around.flat_map(NodeRef::subtree).find(is_for_hidden);
        let names = (label.map(|label| label.text().trim_matches([' ', '*', ':']).to_string()).into_iter())
            .chain(shown_in(fold(&own)))
            .chain(without_amount.filter(|_| wanted == Wanted::Pointable))
            .chain([own.clone()])
            .chain(first_text)
            .chain(self.nicknames());
        let names: Vec<String> =
            names.filter(|name| !name.is_empty() && name.len() < LONGEST_NAME && !name.starts_with("css=")).collect();

        let boxes = self.ancestors().take(8).take_while(|up| up.text().len() < 600);
        let record = boxes.clone().find(|up| up.is_record());
        let by_preference = record
            .into_iter()
            .flat_map(|record| shown_in(record.folded().into()))
            .filter(|value| !has_phrase(&fold(&own), &fold(value)));
        // A record is known by its title, and last of all by a price or a count, which another may have tomorrow.
        let is_title = |text: &NodeRef| text.ancestors().take(3).any(|up| up.role() == Role::Heading);
        let titles = record.into_iter().flat_map(NodeRef::texts).filter(is_title);
        let nearby = titles.chain(boxes.flat_map(NodeRef::texts));
        let nearby = nearby.filter(|text| !self.contains(*text) && text.text().len() < LONGEST_NAME);
        let mut nearby: Vec<String> = nearby.map(|text| text.phrase().text().to_string()).take(16).collect();
        nearby.sort_by_key(|text| text.chars().filter(|letter| letter.is_alphabetic()).nth(2).is_none());
        let nearby = nearby.into_iter().chain(self.heading());
        // A name that the records around it share needs an `in`, and to find that out would take a search of them all.
        let is_twin =
            |(text, _): &(NodeRef, NodeRef)| text.control().is_some_and(|other| other.folded() == self.folded());
        let is_shared = record.is_some() && self.page.occurrences(self.folded()).filter(is_twin).nth(MANY).is_some();
        let (first, last) = if is_shared { (None, Some(None)) } else { (Some(None), None) };
        let places: Vec<Option<String>> =
            by_preference.map(Some).chain(first).chain(nearby.map(Some)).chain(last).collect();

        let finds_it = |description: &Description| {
            let found = self.page.find(&Query::Name(description.name.clone()), wanted, description.within.as_deref());
            let is_it = |node: NodeRef| self.contains(node) || (node.contains(self) && node.folded() == self.folded());
            // A shortened name must not depend on the others being absent today.
            let is_sound = |found: &crate::page::Found| {
                found.quality > crate::page::Match::PartOfName || preferred.contains(&description.name)
            };
            found.is_some_and(|found| is_sound(&found) && matches!(found.nodes[..], [only] if is_it(only)))
        };
        places
            .iter()
            .flat_map(|within| names.iter().map(|name| Description { name: name.clone(), within: within.clone() }))
            .find(finds_it)
    }

    /// The heading that it stands under.
    pub fn heading(self) -> Option<String> {
        let is_over = |heading: &NodeRef| {
            heading.lineage().take(3).skip(1).any(|section| section.contains(self)) && !heading.contains(self)
        };
        let mut earlier = (0..self.index).rev().map(|index| self.page.at(index));
        earlier
            .find(|node| node.role() == Role::Heading && !node.text().is_empty() && is_over(node))
            .map(|heading| heading.text().into())
    }

    /// The origin of the frame that it is in.
    pub fn origin(self) -> String {
        let document = self.lineage().find(|node| node.tag == "#document");
        document.and_then(|document| document.facts().attribute("origin")).unwrap_or(&self.page.origin).into()
    }
}
