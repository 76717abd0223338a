//! A pointer at rest is a step only where it has opened the menu that is then clicked in.

use std::rc::Rc;

use crate::page::{NodeId, NodeRef, Observation, Role};

const MOST_LOOKS: usize = 40;
/// In pixels, from what opens a menu to the menu.
const NEAR: f32 = 40.0;

/// Each look since the last press, with what the pointer was on.
#[derive(Default)]
pub struct Trail {
    looks: Vec<(Rc<Observation>, Option<NodeId>)>,
    pressed: Option<NodeId>,
}

impl Trail {
    pub fn after_press(page: &Rc<Observation>, pressed: NodeId) -> Self {
        Self { looks: vec![(page.clone(), Some(pressed))], pressed: Some(pressed) }
    }

    /// With no `pointer`, it has not moved.
    pub fn add(&mut self, page: &Rc<Observation>, pointer: Option<NodeId>) {
        let pointer = pointer.or(self.looks.last().and_then(|(_, pointer)| *pointer));
        self.looks.push((page.clone(), pointer));
        self.looks.drain(..self.looks.len().saturating_sub(MOST_LOOKS));
    }

    /// What had to be pointed at for this node to show, the outermost menu's opener first.
    pub fn openers(&self, id: NodeId) -> Vec<NodeRef<'_>> {
        let mut openers =
            Vec::from_iter(std::iter::successors(self.opener(id), |opener| self.opener(opener.id)).take(4));
        openers.reverse();
        openers
    }

    fn opener(&self, id: NodeId) -> Option<NodeRef<'_>> {
        let shown = |page: &'_ Observation| page.get(id).is_some_and(NodeRef::is_visible);
        let hidden = self.looks.iter().rposition(|(page, _)| !shown(page))?;
        let ((before, resting), (after, pointer)) = (&self.looks[hidden], self.looks.get(hidden + 1)?);
        let is_new = |node: &NodeRef| !before.get(node.id).is_some_and(NodeRef::is_visible);
        let menu = after.get(id)?.lineage().take_while(is_new).last()?;
        let is_beside = |node: &NodeRef| {
            menu.bounds().distance(node.bounds()) < NEAR && !menu.bounds().contains(node.bounds().centre())
        };
        let is_menu = menu.lineage().take(3).any(NodeRef::floats) && menu.role() != Role::Dialog;
        let pointed = [pointer, resting].into_iter().filter_map(|id| before.get((*id)?)).filter(|it| it.is_visible());
        let pointed: Vec<_> = pointed.map(|node| node.control().unwrap_or(node)).filter(is_beside).collect();
        let was_pressed =
            |node: &NodeRef| self.pressed.and_then(|id| before.get(id)).is_some_and(|it| node.contains(it));
        pointed.first().copied().filter(|_| is_menu && !pointed.iter().any(was_pressed))
    }
}
