//! The numbers that a planner calls controls by. A number stays with what a person would call the same control,
//! through a re-render or a sort, and never passes to another record's control in a list that reuses its elements.

use crate::page::{Map, NodeId, NodeRef, Observation, quick_hash};

/// How many numbers are kept for controls that have left the page, and may come back.
const MOST_GONE: usize = 5000;

#[derive(Default)]
pub struct References {
    known: Map<NodeId, Known>,
}

#[derive(Clone, Copy)]
struct Known {
    number: u32,
    node: NodeId,
    /// What it is called, with all that its row or card says.
    whole: u64,
    /// Its role and its name, without the numbers that updates alter.
    kind: u64,
    /// The first text of its row or card.
    lead: Option<u64>,
    address: u64,
}

impl Known {
    fn of(node: NodeRef) -> Self {
        let caption = node.captions().next().map(NodeRef::folded);
        let name = caption.unwrap_or(if node.role().is_field() { "" } else { node.folded() });
        let markup = ["aria-label", "name", "placeholder", "title"].map(|name| node.attribute(name));
        let record = node.ancestors().take(8).take_while(|up| up.text().len() < 600).find(|up| up.is_record());
        let lead = record.and_then(|record| record.texts().find(|text| !node.contains(*text))).map(NodeRef::folded);
        let letters = name.bytes().filter(|byte| !byte.is_ascii_digit()).fold(0, |sum, byte| quick_hash((sum, byte)));
        Self {
            number: 0,
            node: node.id,
            whole: quick_hash((node.role(), name, markup, record.map(NodeRef::folded))),
            kind: quick_hash((node.role(), letters, markup[1])),
            lead: lead.map(quick_hash),
            address: 0,
        }
    }
}

/// The index of each key that only one of the entries has.
fn unique(entries: &[Known], key: fn(&Known) -> u64) -> Map<u64, Option<usize>> {
    let mut found = Map::default();
    for (index, entry) in entries.iter().enumerate() {
        found.entry(key(entry)).and_modify(|only| *only = None).or_insert(Some(index));
    }
    found
}

impl References {
    /// Gives each target a number. `last` is the highest that the run has given out, in any document.
    pub(in crate::page) fn assign(&mut self, targets: &[NodeRef], last: &mut u32) {
        let Some(page) = targets.first().map(|target| target.page) else { return };
        let address = quick_hash(&page.url);
        let (mut changed, mut free) = (Vec::new(), Vec::new());
        for now in targets.iter().map(|target| Known { address, ..Known::of(*target) }) {
            match self.known.get_mut(&now.node) {
                Some(old) if old.whole == now.whole => old.address = address,
                _ => {
                    free.extend(self.known.remove(&now.node));
                    changed.push(now);
                }
            }
        }
        if changed.is_empty() {
            return;
        }
        let altered = free.len();
        free.extend(self.known.values().filter(|old| page.get(old.node).is_none()));
        let likenesses: [fn(&Known) -> u64; 3] = [
            |it| quick_hash((it.whole, it.address)),
            |it| quick_hash((it.node, it.kind)),
            |it| quick_hash((it.kind, it.lead, it.address)),
        ];
        for key in likenesses {
            let (before, after) = (unique(&free, key), unique(&changed, key));
            for now in changed.iter_mut().filter(|now| now.number == 0 && after[&key(now)].is_some()) {
                if let Some(Some(index)) = before.get(&key(now))
                    && free[*index].lead.zip(now.lead).is_none_or(|(old, new)| old == new)
                {
                    now.number = std::mem::take(&mut free[*index].number);
                }
            }
        }
        for taken in free[altered..].iter().filter(|old| old.number == 0) {
            self.known.remove(&taken.node);
        }
        for mut now in changed {
            if now.number == 0 {
                *last += 1;
                now.number = *last;
            }
            self.known.insert(now.node, now);
        }
        // A feed would otherwise be remembered whole.
        if free.len() > MOST_GONE {
            self.known.retain(|node, _| page.get(*node).is_some());
        }
    }

    pub fn of(&self, node: NodeId) -> Option<u32> {
        self.known.get(&node).map(|known| known.number)
    }

    /// The control with this number, if it is just as it was when the page was last numbered.
    pub fn node<'a>(&self, number: u32, page: &'a Observation) -> Option<NodeRef<'a>> {
        let known = self.known.values().find(|known| known.number == number)?;
        page.get(known.node).filter(|node| Known::of(*node).whole == known.whole && !node.is_foreign())
    }
}
