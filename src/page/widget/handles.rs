//! The part of a target that takes a drag or a file.

use crate::page::{NodeRef, has_phrase};

/// A sortable row that has a grip is dragged by the grip.
pub fn handle_of(target: NodeRef) -> NodeRef {
    let is_handle = |node: &NodeRef| {
        let clues = || node.clues();
        let is_small = node.rect.width < 64.0 && !node.is_text() && node.is_visible() && !node.contains(target);
        is_small && ["handle", "grip", "drag", "reorder"].iter().any(|word| has_phrase(&clues(), word))
    };
    let row = target
        .lineage()
        .take(4)
        .take_while(|node| node.rect.height < 160.0 && node.texts().count() <= 6)
        .find(|node| node.subtree().any(|it| is_handle(&it)));
    let handles = row.into_iter().flat_map(NodeRef::subtree).filter(is_handle);
    let mut outermost = handles.filter(|handle| !handle.parent().is_some_and(|up| is_handle(&up)));
    outermost.next().filter(|_| outermost.next().is_none()).unwrap_or(target)
}

/// The file input that a target is, labels, or stands alone with.
pub fn file_input_of(target: NodeRef) -> Option<NodeRef> {
    let is_file = |node: &NodeRef| node.is_input(&["file"]);
    let labelled = target.lineage().find_map(NodeRef::labelled_control).filter(is_file);
    let beside = || {
        let around = target.lineage().enumerate().take_while(|(depth, up)| *depth < 4 || up.rect.height < 200.0);
        let around = around.map(|(_, up)| up).find(|up| up.subtree().any(|node| is_file(&node)))?;
        let mut inputs = around.subtree().filter(is_file);
        inputs.next().filter(|_| inputs.next().is_none() && target.control().is_none())
    };
    Some(target).filter(is_file).or(labelled).or_else(beside)
}
