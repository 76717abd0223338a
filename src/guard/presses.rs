//! What the run's presses were for, where that decides whether one may be made again.

use serde::{Deserialize, Serialize};

use super::{Cause, Motive};
use crate::page::{NodeRef, Observation, Role, Words, label_key};
use crate::task::Risk;

/// Each list holds steps of the trace.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Presses {
    pub sign_ins: Vec<u32>,
    /// A paying control, or the answer to the dialog that one opened.
    pub payments: Vec<u32>,
    /// Links that plainly only led to another page. Any other may have acted, even by a GET.
    pub visits: Vec<u32>,
    /// The last link, until its page has come.
    link: Option<(u32, String)>,
}

impl Presses {
    pub fn begin(&mut self, Cause { step, motive, .. }: Cause, target: Option<NodeRef>, risk: Option<Risk>) {
        let is_within = |test: fn(NodeRef) -> bool| target.is_some_and(|target| target.lineage().any(test));
        let answers_payment = self.payments.last() == Some(&(step - 1)) && is_within(|up| up.role() == Role::Dialog);
        self.sign_ins.extend((motive == Motive::SignIn).then_some(step));
        self.payments.extend((risk == Some(Risk::Pay) || answers_payment).then_some(step));

        let link = target.and_then(NodeRef::control).filter(|it| it.role() == Role::Link && risk.is_none());
        let Some(name) = link.map(|link| label_key(&link.display_name())) else { return };
        if Words::Browsing.occur_in(&name) || is_within(|up| up.tag == "nav" || up.is("role", "navigation")) {
            self.visits.push(step);
        } else {
            self.link = Some((step, name));
        }
    }

    /// A link that has the name of the page it leads to names a place, and not an action.
    pub fn arrive(&mut self, step: u32, page: &Observation) {
        let Some((_, name)) = self.link.take().filter(|(link, _)| *link == step) else { return };
        let is_title = |node: NodeRef| node.tag == "h1" && label_key(node.text()) == name;
        self.visits.extend((label_key(&page.title) == name || page.nodes().any(is_title)).then_some(step));
    }
}
