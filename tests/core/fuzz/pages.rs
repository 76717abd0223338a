//! Reading any tree.

use surefoot::fixture::Element;
use surefoot::guard::Blocker;
use surefoot::page::{Field, Observation, Query, References, Wanted};
use surefoot::task::Consent;

use super::garble::cases;
use super::tree;
use crate::dice::Dice;

const WANTS: [Wanted; 4] = [Wanted::Pointable, Wanted::Toggle, Wanted::Field, Wanted::File];

/// With a frame of an unlisted origin, where there is a place for one.
fn page(dice: &mut Dice) -> Observation {
    let (mut snapshot, mut framed) = (tree::snapshot(&tree::nodes(dice)), tree::nodes(dice));
    for node in &mut framed {
        node.id.frame = 1;
        node.text = node.text.replace("Name", "qzjx");
    }
    snapshot.adopt(0, tree::snapshot(&framed));
    Observation::new(snapshot, vec![1])
}

#[test]
fn any_page_is_outlined_without_its_foreign_frames() {
    cases(1000, |dice| {
        let page = page(dice);
        let surefoot::page::Excerpt { text, parts, .. } =
            page.outline(&mut References::default(), &mut 0).excerpt(None, 0, 1 << 20);

        assert!(parts == 1 && !text.contains("qzjx"), "{text}");
        assert!(page.nodes().all(|node| node.children().map(|child| child.size()).sum::<usize>() + 1 == node.size()));
    });
}

#[test]
fn what_is_found_on_any_page_is_its_own_and_a_description_finds_it_again() {
    let mut described = 0;
    cases(400, |dice| {
        let (page, wanted) = (page(dice), dice.pick(&WANTS));
        let (query, within) = (Query::Name(tree::name(dice)), dice.one_in(3).then(|| tree::name(dice)));
        page.read(&query, within.as_deref());
        page.forms();
        if let Some(found) = page.find(&query, wanted, within.as_deref()) {
            assert!(!found.nodes.is_empty() && !found.nodes.iter().any(|node| node.is_foreign()));
        }
        for node in page.nodes().filter(|node| node.is_control()).take(3) {
            Field::of(node).map(|field| (field.shown(), field.pieces()));
            if let Some(description) = node.describe(wanted, &["Red".into()]) {
                let found = page.find(&Query::Name(description.name), wanted, description.within.as_deref()).unwrap();
                assert!(matches!(found.nodes[..], [only] if only.contains(node) || node.contains(only)));
                described += 1;
            }
        }
    });
    assert!(described > 20, "{described}");
}

#[test]
fn a_label_does_not_lead_to_a_field_in_a_foreign_frame() {
    let mut field = Element::new("input");
    (field.node.id.frame, field.node.value) = (1, Some(String::new()));
    let form = Element::new("div").children([Element::new("p").text("Name"), field]);
    let finds = |foreign| {
        let page = Observation::new(form.clone().into_snapshot(tree::ORIGIN, 5), foreign);
        page.find(&Query::Name("Name".into()), Wanted::Field, None).is_some()
    };

    assert_eq!((finds(vec![]), finds(vec![1])), (true, false));
}

#[test]
fn no_way_out_of_any_blocker_accepts_cookies_unasked() {
    use surefoot::guard::Exit;
    cases(400, |dice| {
        let page = page(dice);
        let nodes: Vec<_> = page.nodes().collect();
        let (target, hit) = (dice.pick(&nodes), Some(dice.pick(&nodes)).filter(|_| !dice.one_in(5)));
        for blocker in Blocker::over(&page, target, hit).into_iter().chain(Blocker::soliciting(&page)) {
            assert!(!blocker.describe().is_empty());
            for exit in blocker.exits(Consent::Reject) {
                let accepts = matches!(exit, Exit::Click(node) if node.names() == ["Accept all"]);
                assert!(!accepts, "{}: {exit:?}", blocker.describe());
            }
        }
    });
}
