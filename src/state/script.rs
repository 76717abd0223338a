//! Steps that are already decided, whose they are, and where the run stands among them.

use serde::{Deserialize, Serialize};

use super::data::List;
use super::landmark::Landmark;
use super::trace::Source;
use crate::page::{NodeId, Point, hash};
use crate::task::{Expect, Loop, Step};

/// What comes with a step from whoever chose it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// This user wrote or recorded it, which approves it.
    pub by_person: bool,
    /// What a macro saw here before.
    pub seen: Option<Landmark>,
    /// The very node, for a target that no words can single out; and where on it, for a point.
    pub pin: Option<(NodeId, Option<Point>)>,
    /// Where a drag from that point goes, as offsets from it.
    pub path: Vec<Point>,
    /// The target was given by a control's number, so plain text of the same name will not do.
    pub is_control: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    pub source: Source,
    pub(crate) steps: Vec<Step>,
    pub(crate) cues: Vec<Cue>,
    pub place: Place,
    /// How often the place has changed.
    pub moves: u32,
    /// The completion check comes straight after these steps.
    pub is_final: bool,
    /// What their author says that done looks like, for a task that does not say.
    pub evidence: Option<Expect>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    done: usize,
    /// Those that have been entered from the current step, the innermost last.
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Block {
    steps: Vec<Step>,
    done: usize,
    cue: Cue,
    kind: BlockKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BlockKind {
    Branch,
    Loop(Rounds),
    /// It comes before the current step, and does not take its place.
    SignIn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rounds {
    pub list: List,
    /// The indices of the rows that are still to come, the next one last.
    pub left: Vec<usize>,
    pub count: usize,
    /// The current round's entry in the trace.
    pub began_at: u32,
}

impl Script {
    pub fn new(source: Source, moves: impl IntoIterator<Item = (Step, Cue)>) -> Self {
        let (steps, cues) = moves.into_iter().unzip();
        Self { source, steps, cues, is_final: !source.improvises(), ..Self::default() }
    }

    pub fn of_task(steps: &[Step]) -> Self {
        Self::new(Source::Task, steps.iter().map(|step| (step.clone(), Cue { by_person: true, ..Cue::default() })))
    }

    /// What is left of each list of steps, the innermost first, with the step that is under way there.
    fn remainders(&self) -> impl Iterator<Item = &[Step]> {
        let blocks = self.place.blocks.iter().rev().map(|block| (&block.steps, block.done));
        blocks.chain([(&self.steps, self.place.done)]).map(|(steps, done)| steps.get(done..).unwrap_or_default())
    }

    /// There is none at the end, and none between two rounds of a loop.
    pub fn current(&self) -> Option<&Step> {
        self.remainders().next()?.first()
    }

    pub fn cue(&self) -> Option<&Cue> {
        self.place.blocks.last().map(|block| &block.cue).or(self.cues.get(self.place.done))
    }

    /// The number, from 1, of the outermost step that is under way.
    pub fn number(&self) -> Option<u32> {
        self.steps.get(self.place.done).map(|_| self.place.done as u32 + 1)
    }

    /// The steps that follow the current one in its own list.
    pub fn later(&self) -> &[Step] {
        self.remainders().next().and_then(|steps| steps.get(1..)).unwrap_or_default()
    }

    /// Whether the task should be done after the current step.
    pub fn is_at_last(&self) -> bool {
        self.is_final
            && self.remainders().all(|steps| steps.len() <= 1)
            && self.loops().all(|rounds| rounds.left.is_empty())
            && !self.is_signing_in()
    }

    /// A model or a client has said "done".
    pub fn is_claim(&self) -> bool {
        self.is_final && self.source.improvises()
    }

    pub fn is_nested(&self) -> bool {
        !self.place.blocks.is_empty()
    }

    pub fn is_signing_in(&self) -> bool {
        self.place.blocks.last().is_some_and(|block| matches!(block.kind, BlockKind::SignIn))
    }

    /// Those that are under way, the outermost first.
    pub fn loops(&self) -> impl Iterator<Item = &Rounds> {
        self.place
            .blocks
            .iter()
            .filter_map(|it| if let BlockKind::Loop(rounds) = &it.kind { Some(rounds) } else { None })
    }

    /// Makes the key of an action differ from round to round. Outside a loop it stays as it is.
    pub fn in_round(&self, key: u64) -> u64 {
        self.loops().last().map_or(key, |rounds| hash((key, rounds.began_at)))
    }

    /// The loop whose round has just ended, or whose first is to begin.
    pub fn between_rounds(&mut self) -> Option<(Loop, &mut Rounds)> {
        let around = self.remainders().nth(1).filter(|_| self.current().is_none())?.first()?;
        let crate::task::Action::ForEach(each) = around.action.clone() else { return None };
        if let BlockKind::Loop(rounds) = &mut self.place.blocks.last_mut()?.kind { Some((each, rounds)) } else { None }
    }

    /// A loop is entered between rounds.
    pub fn enter(&mut self, kind: BlockKind, steps: Vec<Step>, by_person: bool) {
        let done = if matches!(kind, BlockKind::Loop(_)) { steps.len() } else { 0 };
        self.place.blocks.push(Block { steps, done, cue: Cue { by_person, ..Cue::default() }, kind });
        self.close_blocks();
    }

    /// Whether the current step counts as the user's own.
    pub fn is_by_person(&self) -> bool {
        self.cue().is_some_and(|cue| cue.by_person)
    }

    /// The node and the place on it, if the current step is aimed at a point.
    pub fn point(&self) -> Option<(NodeId, Point)> {
        let (node, at) = self.cue()?.pin?;
        Some((node, at?))
    }

    pub fn begin_round(&mut self) {
        self.place.blocks.last_mut().into_iter().for_each(|block| block.done = 0);
        self.moves += 1;
    }

    pub fn leave_loop(&mut self) {
        self.place.blocks.pop();
        self.advance();
    }

    pub fn advance(&mut self) {
        *self.place.blocks.last_mut().map_or(&mut self.place.done, |block| &mut block.done) += 1;
        self.close_blocks();
    }

    fn close_blocks(&mut self) {
        self.moves += 1;
        let is_over = |block: &mut Block| block.done >= block.steps.len() && !matches!(block.kind, BlockKind::Loop(_));
        if self.place.blocks.pop_if(is_over).is_some_and(|block| matches!(block.kind, BlockKind::Branch)) {
            self.advance();
        }
    }

    pub fn return_to(&mut self, place: Place) {
        (self.place, self.moves) = (place, self.moves + 1);
    }

    /// No step that is still to come counts as the user's own.
    pub fn withdraw_approval(&mut self) {
        let blocks = self.place.blocks.iter_mut().map(|block| &mut block.cue);
        self.cues.iter_mut().chain(blocks).for_each(|cue| cue.by_person = false);
    }
}
